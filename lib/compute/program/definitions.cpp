#include "compute/program/definitions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "clabi/error.hpp"
#include "layout/literals.hpp"

namespace clabi::detail {

std::string definitions_of(const ProgramOptions& options, const Declarations& declarations) {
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
    } else {
      variables += fmt::format("constant {} {}{} = {};\n", declarations.type_name(layout), name,
                               array_suffix(layout), value);
    }
  }
  return variables + macros;
}

}  // namespace clabi::detail
