#include "layout-check/drivers/echo.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "layout/leaves.hpp"
#include "layout/scalars.hpp"

namespace clabi::tools {
namespace {

std::string statements(const Layout& layout, const std::string& object, int depth) {
  std::string text;
  if (layout.kind == Layout::Kind::structure) {
    for (const Member& member : layout.members) {
      text += statements(member.layout, object + "." + member.name, depth);
    }
    return text;
  }
  if (layout.kind == Layout::Kind::array) {
    // The compiler cannot know that `first` is 0, so unrolling leaves the index unknown.
    const std::string element = fmt::format("{}[first + i{}]", object, depth);
    return fmt::format("for (uint i{0} = 0; i{0} < {1}; ++i{0}) {{\n{2}}}\n", depth, layout.length,
                       statements(layout.members.front().layout, element, depth + 1));
  }
  for (std::size_t i = 0; i < layout.length; ++i) {
    text += fmt::format("*report++ = as_{}({}{});\n",
                        detail::scalar_name(detail::bits_type(layout.scalar)), object,
                        layout.kind == Layout::Kind::vector ? fmt::format(".s{:x}", i) : "");
  }
  return text;
}

/// The test value of a scalar. Consecutive values differ in most bytes, and each is a normal
/// number when read as a float of any width.
std::uint64_t test_bits(std::size_t index, std::size_t size) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
  constexpr std::uint64_t second_bit = std::uint64_t{1} << 62U;
  const std::uint64_t bits = (((index + 1) * golden_ratio) | second_bit) & ~(second_bit >> 1U);
  return bits >> (64 - 8 * size);
}

}  // namespace

Echo::Echo(const std::vector<Layout>& arguments) {
  std::string parameters;
  std::string body;
  for (const Layout& layout : arguments) {
    const std::string name = fmt::format("argument{}", bytes_.size());
    parameters += fmt::format("{} {}, ", layout.name, name);
    body += statements(layout, name, 0);
    fill(layout);
  }
  source_ = fmt::format(
      "#line 1 \"echo.cl\"\nkernel void {}({}global ulong* report) {{\n"
      "const uint first = get_global_id(0);\n{}}}\n",
      kernel_name, parameters, body);
}

void Echo::fill(const Layout& layout) {
  constexpr std::uint8_t padding = 0xee;
  std::vector<std::uint8_t>& bytes = bytes_.emplace_back(layout.size, padding);
  for (const detail::Leaf& leaf : detail::leaves_of(layout)) {
    const std::size_t size = detail::scalar_size(leaf.scalar);
    const std::uint64_t bits = test_bits(expected_.size(), size);
    const std::size_t skipped = std::endian::native == std::endian::little ? 0 : sizeof bits - size;
    std::memcpy(&bytes[leaf.offset], reinterpret_cast<const char*>(&bits) + skipped, size);
    expected_.push_back({leaf.path, leaf.scalar, bits});
  }
}

ProbeAnswer Echo::judge(const std::vector<std::uint64_t>& report) const {
  for (std::size_t i = 0; i < expected_.size(); ++i) {
    const auto& [path, scalar, bits] = expected_[i];
    if (report.at(i) == bits) continue;
    return {Outcome::wrong_values, fmt::format("{} was sent as {} and arrived as {}", path,
                                               detail::format_value(scalar, bits),
                                               detail::format_value(scalar, report[i]))};
  }
  return {};
}

}  // namespace clabi::tools
