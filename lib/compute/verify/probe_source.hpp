#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compute/verify/probe.hpp"

namespace clabi::detail {

/// Fill the sample with this byte: as a float of any width it lies between -2 and 0, and as a
/// signed integer below, which tells the types apart.
inline constexpr std::uint8_t sample_byte = 0xbf;

/// `kernel void clabi_measure(global const uchar* sample, global ulong* report)`
std::string measuring_kernel(const std::vector<ProbeParameter>& parameters);

/// The most words that the measuring kernel reports for `layout`.
std::size_t measurement_count(const Layout& layout);

/// Takes one layout's measurements off the front of `report`.
Layout read_measurements(Layout layout, std::span<const std::uint64_t>& report);

/// `kernel void clabi_twin(parameters..., global ulong* report)`. It reports the bits of each
/// parameter's leaves, and of a pointer those of element 1, which tests the stride too.
std::string twin_kernel(const std::vector<ProbeParameter>& parameters);

}  // namespace clabi::detail
