#include "layout/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "layout/identifiers.hpp"
#include "layout/scalars.hpp"
#include "layout/struct_text.hpp"

namespace clabi {
namespace detail {
namespace {

constexpr std::string_view double_support = R"(#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
)";

/// Without the extension a struct may hold no half. Its stand-in is a struct, so that arithmetic
/// on the raw bits does not compile.
std::string half_support() {
  std::string native;
  std::string storage;
  for (const char* length : {"", "2", "3", "4", "8", "16"}) {
    native += fmt::format("typedef half{0} clabi_half{0};\n", length);
    storage += fmt::format("typedef struct {{ ushort{0} bits; }} clabi_half{0};\n", length);
  }
  return fmt::format(
      "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{}#else\n{}#endif\n",
      native, storage);
}

}  // namespace

bool needs_packing(const Layout& layout) {
  return std::ranges::any_of(layout.members, [&](const Member& member) {
    return member.offset % member.layout.alignment != 0 ||
           member.layout.alignment > layout.alignment;
  });
}

const Layout& innermost_element(const Layout& layout) {
  return layout.kind == Layout::Kind::array ? innermost_element(layout.members.front().layout)
                                            : layout;
}

std::string array_suffix(const Layout& layout) {
  if (layout.kind != Layout::Kind::array) return {};
  return fmt::format("[{}]{}", layout.length, array_suffix(layout.members.front().layout));
}

Declarations::Declarations(const std::vector<Layout>& layouts) {
  for (const Layout& layout : layouts) collect(layout);
  for (const Layout& layout : structs_) {
    // Neither of two namesakes gets the short name, so that a kernel cannot use the wrong one.
    const bool shared = std::ranges::count(structs_, layout.name, &Layout::name) > 1;
    std::string name = shared ? qualified_identifier(layout.qualified_name) : layout.name;
    while (std::ranges::count(names_, name) > 0) name += '_';
    names_.push_back(std::move(name));
  }
}

void Declarations::collect(const Layout& layout) {
  uses_half_ |= layout.scalar == Scalar::f16;
  uses_double_ |= layout.scalar == Scalar::f64;
  for (const Member& member : layout.members) collect(member.layout);
  if (layout.kind == Layout::Kind::structure && !contains(layout)) structs_.push_back(layout);
}

bool Declarations::contains(const Layout& layout) const {
  return std::ranges::find(structs_, layout) != structs_.end();
}

std::string Declarations::type_name(const Layout& layout) const {
  const Layout& element = innermost_element(layout);
  if (element.kind == Layout::Kind::structure) {
    const auto index = std::ranges::find(structs_, element) - structs_.begin();
    return names_.at(static_cast<std::size_t>(index));
  }
  const std::string name(element.scalar == Scalar::f16 ? "clabi_half"
                                                       : scalar_name(element.scalar));
  return element.kind == Layout::Kind::vector ? name + std::to_string(element.length) : name;
}

std::string Declarations::text(TailPadding tail) const {
  std::string typedefs;
  for (const Layout& layout : structs_) typedefs += struct_text(layout, *this, tail);
  std::string text;
  if (uses_half_) text += half_support();
  if (uses_double_) text += double_support;
  if (typedefs.find(padding_macro) != std::string::npos) text += padding_support;
  return text + typedefs;
}

}  // namespace detail

std::string opencl_declarations(const std::vector<Layout>& layouts) {
  return detail::Declarations(layouts).text();
}

}  // namespace clabi
