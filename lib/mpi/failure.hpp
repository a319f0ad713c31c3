#pragma once

// Packs exceptions into bytes, so that they can travel between ranks with their code and options.

#include <exception>
#include <functional>
#include <string>

namespace clabi::mpi::detail {

/// What `work` throws, or null.
std::exception_ptr failure_of(const std::function<void()>& work);

std::string pack_failure(const std::exception_ptr& failure);

/// Throws the kind of Error that was packed, with `prefix` before its message.
[[noreturn]] void throw_failure(const std::string& packed, const std::string& prefix);

}  // namespace clabi::mpi::detail
