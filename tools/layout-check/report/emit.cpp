#include "layout-check/report/emit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clabi/layout/detail/names.hpp"
#include "layout-check/sources/special_members.hpp"
#include "layout/declarations.hpp"
#include "layout/identifiers.hpp"
#include "layout/literals.hpp"
#include "layout/member_rows.hpp"
#include "layout/scalars.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

/// Renames the members that would mislead on the device: one named with a keyword vanishes there,
/// and a bit-field becomes its whole word.
std::vector<Layout> layouts_with_safe_names(const Reading& reading) {
  std::vector<Layout> layouts;
  for (const Record& record : reading.records) {
    detail::edit_members(layouts.emplace_back(record.layout),
                         [&](const detail::MemberRow& row, Member& member) {
                           if (special_type_at(record, row.path) == SpecialType::bit_field)
                             member.name += "_word";
                           if (detail::is_opencl_keyword(member.name)) member.name += '_';
                         });
    for (const MemberFacts& member : record.members) {
      if (member.special == SpecialType::none) continue;
      fmt::print(stderr,
                 "note: {}.{} is `{}`, which a kernel cannot take; integers hold its bytes\n",
                 record.names.front(), member.path, member.spelling);
    }
  }
  return layouts;
}

/// Each enum once, named as a struct would be: namesakes get their scopes.
std::vector<EnumFacts> enums_of(const Reading& reading) {
  std::vector<EnumFacts> found;
  const auto add = [&](const std::vector<EnumFacts>& some) {
    for (const EnumFacts& each : some) {
      if (!each.enumerators.empty() && std::ranges::count(found, each) == 0) found.push_back(each);
    }
  };
  add(reading.enums);
  for (const Record& record : reading.records) add(record.enums);
  const auto short_name = [](const EnumFacts& each) { return detail::short_identifier(each.name); };
  std::vector<EnumFacts> named = found;
  for (EnumFacts& each : named) {
    if (each.name.empty()) continue;
    const bool is_shared = std::ranges::count(found, short_name(each), short_name) > 1;
    each.name = is_shared ? detail::qualified_identifier(each.name) : short_name(each);
  }
  return named;
}

/// Adds an underscore to a word that Python or the module has a use for, and that C does not.
std::string python_name(const std::string& name) {
  constexpr std::string_view taken =
      " False None True and as assert async await class def del elif except finally from global "
      "import in is lambda nonlocal not or pass raise try with yield IntEnum dtype ";
  return detail::contains(taken, " " + name + " ") ? name + '_' : name;
}

std::string python_integer(Scalar scalar, std::int64_t value) {
  return scalar == Scalar::u64 ? std::to_string(static_cast<std::uint64_t>(value))
                               : std::to_string(value);
}

std::string python_enum(const EnumFacts& facts) {
  std::string text;
  for (const auto& [name, value] : facts.enumerators) {
    const std::string number = python_integer(facts.scalar, value);
    text += facts.name.empty() ? fmt::format("{} = {}\n", python_name(name), number)
                               : fmt::format("    \"{}\": {},\n", name, number);
  }
  if (facts.name.empty()) return text;
  return fmt::format("{0} = IntEnum(\"{0}\", {{\n{1}}})\n", python_name(facts.name), text);
}

/// A vector is one more dimension of an array. A 3-vector in an array keeps its fourth element.
std::string numpy_format(const Layout& layout, const detail::Declarations& declarations) {
  std::vector<std::size_t> shape;
  const Layout* inner = &layout;
  for (; inner->kind == Layout::Kind::array; inner = &inner->members.front().layout)
    shape.push_back(inner->length);
  const std::size_t width = detail::scalar_size(inner->scalar);
  if (inner->kind == Layout::Kind::vector)
    shape.push_back(shape.empty() ? inner->length : inner->size / width);
  const char kind = detail::is_floating(inner->scalar)         ? 'f'
                    : detail::is_signed_integer(inner->scalar) ? 'i'
                                                               : 'u';
  const std::string element = inner->kind == Layout::Kind::structure
                                  ? python_name(declarations.type_name(*inner))
                                  : fmt::format("\"{}{}\"", kind, width);
  return shape.empty() ? element : fmt::format("({}, ({},))", element, fmt::join(shape, ", "));
}

std::string numpy_dtype(const Layout& layout, const detail::Declarations& declarations) {
  std::vector<std::string> names;
  std::vector<std::string> formats;
  std::vector<std::size_t> offsets;
  std::size_t end = 0;
  for (const Member& member : layout.members) {
    // NumPy does not hand out the bytes of a dtype whose fields overlap.
    if (member.offset < end) {
      fmt::print(stderr, "note: {}.{} overlaps another member, and is left out of the dtype\n",
                 layout.name, member.name);
      continue;
    }
    end = member.offset + member.layout.size;
    names.push_back(fmt::format("\"{}\"", member.name));
    formats.push_back(numpy_format(member.layout, declarations));
    offsets.push_back(member.offset);
  }
  return fmt::format(
      "{} = dtype({{\n    \"names\": [{}],\n    \"formats\": [{}],\n    \"offsets\": [{}],\n"
      "    \"itemsize\": {},\n}})\n",
      python_name(declarations.type_name(layout)), fmt::join(names, ", "), fmt::join(formats, ", "),
      fmt::join(offsets, ", "), layout.size);
}

}  // namespace

std::string emit_opencl(const Reading& reading) {
  std::string text =
      fmt::format("// Generated by clabi-layout-check --emit, for {}.\n{}", reading.target,
                  opencl_declarations(layouts_with_safe_names(reading)));
  for (const EnumFacts& each : enums_of(reading)) {
    for (const auto& [name, value] : each.enumerators) {
      const std::string number = detail::integer_literal(each.scalar, value);
      // A bare name as a macro would also replace a member or variable of that name.
      text += each.name.empty() ? fmt::format("enum {{ {} = {} }};\n", name, number)
                                : fmt::format("#define {}_{} {}\n", each.name, name, number);
    }
  }
  return text;
}

std::string emit_numpy(const Reading& reading) {
  std::string text = fmt::format(
      "# Generated by clabi-layout-check --emit numpy, for {}.\n"
      "from enum import IntEnum\n\nfrom numpy import dtype\n",
      reading.target);
  for (const EnumFacts& each : enums_of(reading)) text += "\n" + python_enum(each);
  const detail::Declarations declarations(layouts_with_safe_names(reading));
  for (const Layout& layout : declarations.structs())
    text += "\n" + numpy_dtype(layout, declarations);
  return text;
}

}  // namespace clabi::tools
