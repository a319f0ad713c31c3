#include "io/bytes/file_head.hpp"

#include <algorithm>

#include "io/bytes/byte_stream.hpp"
#include "support/text.hpp"

namespace clabi::detail {

FileHead::FileHead(const std::filesystem::path& file) : path(file) {
  InputFile input(file);
  bytes = take_text(input, std::min<std::uint64_t>(input.remaining(), 4096));
  encoding = encoding_of_text(bytes);
  const std::string_view marked = std::string_view(bytes).substr(encoding.mark.size());
  if (encoding.is_utf8()) {
    text = marked;
  } else {
    decode(marked, encoding, text);
  }
  text.erase(text.begin(), std::ranges::find_if_not(text, is_space));
}

InputFile FileHead::open_text() const {
  InputFile file(path);
  if (!encoding.is_utf8()) {
    file.fail("the text is UTF-16, which its format cannot be; save it as UTF-8");
  }
  file.seek(encoding.mark.size());
  return file;
}

void refuse_unless_table(const FileHead& head, const Message& otherwise) {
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
    if (head.bytes.starts_with(start)) throw InputError(std::string(advice));
  }
  // 0x1a ends a file under DOS.
  const auto is_binary = [](char c) {
    return static_cast<unsigned char>(c) < 0x20 && !is_space(c) && c != '\x1a';
  };
  const std::string_view text =
      trimmed(head.text).empty() ? std::string_view(head.text) : trimmed(head.text);
  if (std::ranges::any_of(text, is_binary)) {
    throw InputError(phrase("it is binary, in no format that clabi knows; {}", otherwise));
  }
  if (text.starts_with('<') || lower_case(text.substr(0, 5)) == "# vtk") {
    throw InputError(phrase("it is XML or VTK's own text, and not a table; {}", otherwise));
  }
}

}  // namespace clabi::detail
