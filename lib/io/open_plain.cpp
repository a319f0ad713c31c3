#include "io/open_plain.hpp"

#include "clabi/error.hpp"

namespace clabi::detail {

std::unique_ptr<FieldSource> open_plain(const std::filesystem::path& /*path*/,
                                        const ReadOptions& /*options*/) {
  throw InputError("the format is not one that clabi reads");
}

}  // namespace clabi::detail
