#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/bytes/input_file.hpp"

namespace clabi::detail {

/// An element without its text, which may be gigabytes.
struct XmlElement {
  std::string name;
  std::map<std::string, std::string, std::less<>> attributes{};
  std::vector<XmlElement> children{};
  /// Where in the file its start tag ends, and where its own text begins.
  std::uint64_t tag_end = 0;
  std::optional<std::uint64_t> text_start{};

  std::string attribute(std::string_view key, std::string_view fallback = "") const;
  const XmlElement* child(std::string_view child_name) const;
};

/// Reads the root element. It stops after the start tag `last_tag`, since what follows that need
/// not be XML.
XmlElement read_xml_outline(InputFile& file, std::string_view last_tag);

}  // namespace clabi::detail
