#pragma once

// The advice that goes with each error of find_differences().

#include <string>

#include "layout/flat_struct.hpp"

namespace clabi::detail {

/// For two members that should have one type.
std::string fix_for_type(const MemberRow& on_host, const MemberRow& on_device);

/// For one member at two offsets. It looks for the cause among the members before it.
std::string fix_for_offset(const FlatStruct& host, const MemberRow& on_host,
                           const FlatStruct& device, const MemberRow& on_device);

/// For a member that only one side has.
std::string fix_for_absence(const MemberRow& row, bool is_on_host);

/// For two structs whose members agree.
std::string fix_for_size(std::size_t on_host, std::size_t on_device);

}  // namespace clabi::detail
