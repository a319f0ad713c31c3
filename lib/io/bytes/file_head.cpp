#include "io/bytes/file_head.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/bytes/byte_stream.hpp"
#include "support/text.hpp"

namespace clabi::detail {

std::string file_head(const std::filesystem::path& path) {
  InputFile file(path);
  return take_text(file, std::min<std::uint64_t>(file.remaining(), 4096));
}

void refuse_unless_table(std::string_view head, std::string_view otherwise) {
  constexpr std::string_view unpack = "it is compressed; unpack it first";
  constexpr std::pair<std::string_view, std::string_view> known[] = {
      {"\x1f\x8b", unpack},
      {"BZh", unpack},
      {"\xfd\x37zXZ", unpack},
      {"\x28\xb5\x2f\xfd", unpack},
      {"#!TDV", "it is a binary Tecplot file; save it from Tecplot as ASCII"},
      {"#!SZPLT", "it is a binary Tecplot file; save it from Tecplot as ASCII"},
      {"MATLAB ",
       "it is a MATLAB file; load it with scipy.io.loadmat, and save it with numpy.savez"},
      {"\xd0\xcf\x11\xe0", "it is a spreadsheet or a document; save the table as CSV"}};
  for (const auto& [start, advice] : known) {
    if (head.starts_with(start)) throw InputError(std::string(advice));
  }
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) return;
  // 0x1a ends a file under DOS.
  const auto is_binary = [](char c) {
    return static_cast<unsigned char>(c) < 0x20 && !is_space(c) && c != '\x1a';
  };
  head = trimmed(head).empty() ? head : trimmed(head);
  if (std::ranges::any_of(head, is_binary)) {
    throw InputError(fmt::format("it is binary, in no format that clabi knows; {}", otherwise));
  }
  if (head.starts_with('<') || lower_case(head.substr(0, 5)) == "# vtk") {
    throw InputError(fmt::format("it is XML or VTK's own text, and not a table; {}", otherwise));
  }
}

}  // namespace clabi::detail
