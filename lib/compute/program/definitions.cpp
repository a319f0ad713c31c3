#include "compute/program/definitions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "clabi/error.hpp"
#include "compute/quirks.hpp"
#include "layout/leaves.hpp"
#include "layout/literals.hpp"
#include "layout/scalars.hpp"

namespace clabi::detail {
namespace {

bool is_triple(const Layout& layout) {
  return layout.kind == Layout::Kind::vector && layout.length == 3;
}

/// Declares a union that is filled with the constant's bytes, and read as its `clabi_value`.
std::string union_of_bytes(const Definition& constant, const Declarations& declarations) {
  const Layout& layout = constant.layout();
  // The host's padding is left out, since it would change the cache's key from run to run.
  std::vector<unsigned> bytes(layout.size);
  for (const Leaf& leaf : leaves_of(layout)) {
    for (std::size_t i = leaf.offset; i < leaf.offset + scalar_size(leaf.scalar); ++i)
      bytes[i] = std::to_integer<unsigned>(constant.bytes()[i]);
  }
  return fmt::format(
      "constant union {{ uchar clabi_bytes[{}]; {} clabi_value{}; }} clabi_constant_{} = "
      "{{{{{}}}}};\n",
      layout.size, declarations.type_name(layout), array_suffix(layout), constant.name(),
      fmt::join(bytes, ", "));
}

}  // namespace

std::string definitions_of(const ProgramOptions& options, const Declarations& declarations,
                           const DeviceInfo& device) {
  std::string macros;
  // Variables come first, so that no macro can replace the name of one of their members.
  std::string variables;
  std::map<std::string, std::string> meanings;
  // A compiler would only warn of a macro that is defined twice, and take the later value.
  const auto is_new = [&](const std::string& name, const std::string& meaning) {
    const auto [known, is_added] = meanings.emplace(name, meaning);
    if (known->second == meaning) return is_added;
    throw InputError(
        fmt::format("two of the program's enums and constants are called {}; rename one", name));
  };

  for (const Layout& layout : options.enums) {
    const std::string text = enum_text(layout);
    if (is_new(layout.name, text)) macros += text;
    for (const Enumerator& each : layout.enumerators) is_new(layout.name + "_" + each.name, text);
  }
  for (const Definition& constant : options.constants) {
    const std::string& name = constant.name();
    if (name.empty() || name.find_first_of("0123456789") == 0 ||
        !std::ranges::all_of(name, is_identifier_character)) {
      throw InputError(
          fmt::format("'{}' cannot name a constant; use letters, digits and underscores", name));
    }
    const Layout& layout = constant.layout();
    if (options.hand_written && innermost_element(layout).kind == Layout::Kind::structure) {
      throw InputError(fmt::format(
          "the constant {} is a struct, which a hand-written program declares too late for it; "
          "pass it as an argument, or give its members as constants",
          name));
    }
    const std::string value = literal(layout, constant.bytes());
    if (!is_new(name, value)) continue;
    if (layout.members.empty()) {
      macros += fmt::format("#define {} {}\n", name, value);
    } else if (holds(layout, is_triple) && needs(device, Remedy::spell_triples_as_bytes)) {
      variables += union_of_bytes(constant, declarations);
      macros += fmt::format("#define {0} (clabi_constant_{0}.clabi_value)\n", name);
    } else {
      variables += fmt::format("constant {} {}{} = {};\n", declarations.type_name(layout), name,
                               array_suffix(layout), value);
    }
  }
  return variables + macros;
}

}  // namespace clabi::detail
