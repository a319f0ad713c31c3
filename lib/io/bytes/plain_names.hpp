#pragma once

// An array's name comes from a user's file and may hold any bytes. These make it fit to be written.

#include <cstddef>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>

namespace clabi::detail {

/// Valid UTF-8 of at most `most_bytes`, and never empty. A stray byte is read as Latin-1, and a
/// control character becomes an underscore.
std::string plain_name(std::string_view name, std::size_t most_bytes = 240);

/// For an element's text or an attribute's value.
std::string xml_escaped(std::string_view text);

/// The names within one file.
class UniqueNames {
 public:
  UniqueNames(std::initializer_list<std::string> reserved) : taken_(reserved) {}

  /// `name`, or if that is taken, name_2, name_3 and so on.
  std::string claim(const std::string& name);

 private:
  std::set<std::string> taken_;
};

}  // namespace clabi::detail
