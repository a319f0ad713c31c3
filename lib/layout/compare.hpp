#pragma once

#include <string>
#include <vector>

#include "clabi/layout/layout.hpp"

namespace clabi::detail {

/// One sentence for each offset, size or type in which `device` departs from `host`. The two have
/// the same members, as when a device has measured its twin of a host struct.
std::vector<std::string> compare_twins(const Layout& host, const Layout& device);

}  // namespace clabi::detail
