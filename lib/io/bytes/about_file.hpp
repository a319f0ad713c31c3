#pragma once

#include <filesystem>

#include "clabi/error.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {

/// Puts the file's name on an error that does not know it.
template <class Work>
auto about_file(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    if (contains(error.what(), path.string())) throw;
    throw InputError(phrase("{}: {}", path.string(), error.message()));
  }
}

}  // namespace clabi::detail
