#pragma once

#include <string>
#include <vector>

#include "clabi/layout/layout.hpp"

namespace clabi::detail {

struct Difference {
  /// An error gives the kernel wrong values. A note is another way to say the same bytes.
  bool is_error = false;
  /// The paths of the members concerned, as in member_rows(). None for the struct as a whole.
  std::vector<std::string> members;
  std::string message;
  std::string fix;
};

/// Whether an integer agrees with one of the same width and the other sign.
enum class Signs { must_match, may_differ };

/// Compares two structs that were written independently, by the offsets and types of their
/// flattened scalars. Members may overlap, as those of a union do. Errors come first.
std::vector<Difference> find_differences(const Layout& host, const Layout& device,
                                         Signs signs = Signs::must_match);

}  // namespace clabi::detail
