#pragma once

// The edits that clabi makes to a user's source. None of them moves a line.

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "clabi/layout/layout.hpp"

namespace clabi::detail {

/// Begins the name of a pointer that stands in for a by-value parameter.
inline constexpr std::string_view routed_prefix = "clabi_routed_";

/// A packed struct gets no private copy, because rusticl misreads one.
bool is_read_in_place(const Layout& layout);

/// Statements, on one line, that declare `name` as a private copy of what `pointer` points to.
std::string private_copy(std::string_view type, const Layout& layout, std::string_view name,
                         std::string_view pointer);

/// The layouts of the parameters that are to go through a buffer, by name.
using RoutedParameters = std::map<std::string, const Layout*>;

/// Turns the named by-value parameters into pointers, with private copies on entry. Nothing if
/// the kernel or the parameters are not spelled out in `source`, or if the kernel is also called.
std::optional<std::string> with_routed_parameters(std::string_view source, std::string_view kernel,
                                                  const RoutedParameters& parameters);

/// Adds two last parameters, the whole range and the group size as `uint4 clabi_items` and
/// `uint4 clabi_group`, and puts "clabi_" before each of `calls` in the kernel's body. Nothing if
/// the kernel is not spelled out in `source`, or is also called.
std::optional<std::string> with_range_parameters(std::string_view source, std::string_view kernel,
                                                 std::span<const std::string_view> calls);

}  // namespace clabi::detail
