#pragma once

// The edits that clabi makes to a user's source. None of them moves a line.

#include <map>
#include <optional>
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

/// Whether a launch of `kernel` in several pieces could tell that it is not one.
bool notices_pieces(std::string_view source, std::string_view kernel);

/// Adds two last parameters, the whole range and the group size as uint4, from which the kernel
/// then answers get_global_size and its kin. Nothing if other functions or files may call those.
std::optional<std::string> with_range_parameters(std::string_view source, std::string_view kernel);

/// The macros that such a source needs ahead of it.
extern const std::string_view range_macros;

}  // namespace clabi::detail
