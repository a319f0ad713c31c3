#include "io/vtk/vtk_xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/bytes/libraries.hpp"
#include "support/arithmetic.hpp"
#include "support/parse_number.hpp"
#include "support/platform/path.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// VTK goes by the offset and not by the format, so some writers spell the format otherwise.
bool is_appended(const XmlElement& array) {
  return lower_case(array.attribute("format")) == "appended" ||
         (array.attributes.contains("offset") && !array.text_start);
}

bool is_ascii(const XmlElement& array) {
  return lower_case(array.attribute("format")) == "ascii" && !is_appended(array);
}

XmlElement outline_of(InputFile& file) {
  // XML allows no space before its declaration, but VTK does.
  file.skip_space();
  return read_xml_outline(file, "AppendedData");
}

/// Points and coordinates need no name.
std::string name_of(const XmlElement& array) { return array.attribute("Name", array.name); }

}  // namespace

std::optional<NumberType> xml_number_type(const XmlElement& array) {
  return sized_number_type(lower_case(array.attribute("type")));
}

VtkXmlFile::VtkXmlFile(InputFile file)
    : origin_{path_of(file.name()), file.withholds_text()},
      root_(outline_of(file)),
      size_(file.position() + file.remaining()) {
  if (root_.name != "VTKFile") {
    fail(root_, fmt::format("the root element is {}, not VTKFile{}", quote(root_.name),
                            root_.name == "Xdmf" ? "; name the HDF5 file that it describes" : ""));
  }
  read_encoding(file);
}

const XmlElement& VtkXmlFile::dataset() const {
  const XmlElement* element = root_.child(kind());
  if (element == nullptr) fail(root_, fmt::format("there is no {} element", quote(kind())));
  return *element;
}

void VtkXmlFile::fail(const XmlElement& element, const Message& cause) const {
  InputFile file = origin_.open();
  file.seek(element.tag_end);
  file.fail(cause);
}

std::vector<double> VtkXmlFile::numbers(const XmlElement& element, const char* key,
                                        std::size_t count, const char* fallback) const {
  const std::string text = element.attribute(key, fallback);
  const auto words = words_of(text);
  std::vector<double> found;
  DecimalMarks marks;
  for (const std::string_view word : words) {
    if (const std::optional<double> number = marks.parse(word)) found.push_back(*number);
  }
  if (words.size() != count || found.size() != count || marks.doubt()) {
    fail(element, fmt::format("{} is {}, but needs {} number{}", key, quote(text), count,
                              count == 1 ? "" : "s"));
  }
  return found;
}

std::vector<std::int64_t> VtkXmlFile::integers(const XmlElement& element, const char* key,
                                               std::size_t count, const char* fallback,
                                               std::int64_t limit) const {
  std::vector<std::int64_t> found;
  for (const double number : numbers(element, key, count, fallback)) {
    if (number != std::floor(number) || std::abs(number) > static_cast<double>(limit)) {
      fail(element, fmt::format("{} has {}, where a whole number of at most {} belongs", key,
                                number, limit));
    }
    found.push_back(static_cast<std::int64_t>(number));
  }
  return found;
}

Extent VtkXmlFile::extent(const XmlElement& element, const char* key) const {
  Extent ends{};
  std::ranges::copy(integers(element, key, ends.size(), "", INT32_MAX), ends.begin());
  return ends;
}

std::size_t VtkXmlFile::count_in(const XmlElement& element, const char* key,
                                 const char* fallback) const {
  const std::int64_t number = integers(element, key, 1, fallback, INT32_MAX).front();
  if (number < 0) fail(element, fmt::format("{} is {}", key, number));
  return static_cast<std::size_t>(number);
}

std::size_t VtkXmlFile::components(const XmlElement& array) const {
  const std::int64_t width = integers(array, "NumberOfComponents", 1, "1", most_components).front();
  if (width < 1) fail(array, fmt::format("NumberOfComponents is {}", width));
  return static_cast<std::size_t>(width);
}

std::vector<std::int64_t> VtkXmlFile::time_steps(const XmlElement& array) const {
  return integers(array, "TimeStep", words_of(array.attribute("TimeStep")).size(), "", INT32_MAX);
}

bool VtkXmlFile::is_at_step(const XmlElement& array, std::optional<std::int64_t> step) const {
  const std::vector<std::int64_t> steps = time_steps(array);
  return !step || steps.empty() || std::ranges::count(steps, *step) > 0;
}

void VtkXmlFile::read_encoding(InputFile& file) {
  const auto is_other = [&](const XmlElement& element, const char* key, const char* usual,
                            const char* other) {
    const std::string value = element.attribute(key, usual);
    if (lower_case(value) == lower_case(other)) return true;
    if (lower_case(value) == lower_case(usual)) return false;
    fail(element, fmt::format("{} is {}, not {} or {}", key, quote(value), usual, other));
  };
  if (is_other(root_, "byte_order", "LittleEndian", "BigEndian"))
    encoding_.order = std::endian::big;
  if (is_other(root_, "header_type", "UInt32", "UInt64")) encoding_.header_width = 8;
  const XmlElement* appended = root_.child("AppendedData");
  if (appended == nullptr) return;
  encoding_.base64 = !is_other(*appended, "encoding", "base64", "raw");
  file.seek(appended->tag_end);
  file.skip_space();
  if (file.get() != '_') file.fail("AppendedData must begin with an underscore");
  appended_start_ = file.position();
  std::string tail(std::min<std::uint64_t>(file.remaining(), 256), '\0');
  file.seek(size_ - tail.size());
  file.read(std::as_writable_bytes(std::span(tail)));
  is_closed_ = contains(tail, "</VTKFile>");
}

std::uint64_t VtkXmlFile::capacity() const {
  return root_.attribute("compressor").empty() ? size_ : size_ * greatest_compression;
}

VtkEncoding VtkXmlFile::encoding_of(const XmlElement& array) const {
  VtkEncoding encoding = encoding_;
  encoding.base64 = encoding.base64 || !is_appended(array);
  const std::string name = root_.attribute("compressor");
  if (name.empty()) return encoding;
  const std::map<std::string, std::pair<Decompressor, const OptionalLibrary*>> known{
      {"vtkZLibDataCompressor", {zlib_decompressor, &optional_zlib}},
      {"vtkLZ4DataCompressor", {lz4_decompressor, &optional_lz4}},
      {"vtkLZMADataCompressor", {lzma_decompressor, &optional_lzma}}};
  if (!known.contains(name)) fail(root_, "the compressor " + quote(name) + " is none of VTK's");
  const auto [found, library] = known.at(name);
  if (found == nullptr) fail(root_, library->missing_for(name));
  encoding.decompressor = found;
  return encoding;
}

InputFile VtkXmlFile::open_at(const XmlElement& array) const {
  InputFile file = origin_.open();
  if (is_appended(array)) {
    if (!appended_start_) fail(array, "the file has no AppendedData; it is cut short");
    const std::int64_t offset = integers(array, "offset", 1, "", std::int64_t{1} << 53U).front();
    if (offset < 0) fail(array, "offset is negative");
    file.set_binary();
    file.seek(*appended_start_ + static_cast<std::uint64_t>(offset));
  } else if (const std::string format = array.attribute("format");
             !is_ascii(array) && lower_case(format) != "binary") {
    fail(array, "format is " + quote(format) + ", not ascii, binary or appended");
  } else if (!array.text_start) {
    fail(array, quote(name_of(array)) + " has no data");
  } else {
    file.seek(*array.text_start);
  }
  return file;
}

ByteReader VtkXmlFile::open_bytes(InputFile& file, const XmlElement& array,
                                  std::size_t count) const {
  const std::optional<NumberType> type = xml_number_type(array);
  if (!type) fail(array, "type is " + quote(array.attribute("type")) + ", not a type of number");
  return open_vtk_data(file, encoding_of(array), count * type->size, name_of(array));
}

void VtkXmlFile::check(const XmlElement& array, std::size_t count) const {
  InputFile file = open_at(array);
  if (is_ascii(array)) {
    file.require(count, 1, "numbers of " + quote(name_of(array)));
  } else {
    open_bytes(file, array, count);
  }
}

void VtkXmlFile::read(const XmlElement& array, std::size_t count, const NumberSink& sink) const {
  InputFile file = open_at(array);
  if (!is_ascii(array)) {
    const ByteReader bytes = open_bytes(file, array, count);
    read_binary_numbers(bytes, xml_number_type(array).value_or(NumberType{}), encoding_.order,
                        count, sink);
    return;
  }
  read_text_numbers(file, count, name_of(array), sink);
  if (file.word('<').empty()) return;
  file.fail(
      fmt::format("{} has more than the {} numbers of its piece", quote(name_of(array)), count));
}

bool VtkXmlFile::is_raw(const XmlElement& array) const {
  return is_appended(array) && !encoding_.base64 && root_.attribute("compressor").empty();
}

bool VtkXmlFile::has_array_at(const XmlElement& element, std::uint64_t position) const {
  const auto offset = parse_integer<std::uint64_t>(trimmed(element.attribute("offset")));
  if (offset && appended_start_ && *appended_start_ + *offset == position) return true;
  return std::ranges::any_of(
      element.children, [&](const XmlElement& child) { return has_array_at(child, position); });
}

StoredNumbers VtkXmlFile::locate(const XmlElement& array, std::size_t count) const {
  if (is_ascii(array)) throw ReadOnlyWhole("its numbers are written as text");
  if (encoding_of(array).decompressor != nullptr) throw ReadOnlyWhole("it is compressed");
  InputFile file = open_at(array);
  if (!is_raw(array)) file.skip_space();
  const std::uint64_t header = file.position();
  open_bytes(file, array, count);
  StoredNumbers numbers{path(), file.position(), xml_number_type(array).value_or(NumberType{}),
                        encoding_.order};
  if (is_raw(array)) return numbers;
  const bool is_header_apart = file.peek() == '=';
  while (file.peek() == '=') file.get();
  file.skip_space();
  const std::uint64_t text = is_header_apart ? file.position() : header;
  numbers.base64_start = text;
  numbers.start = is_header_apart ? 0 : encoding_.header_width;
  // With anything but digits in the text, some digits would be left at this place.
  file.seek(text + divide_up(4 * (numbers.start + count * numbers.type.size), 3));
  while (file.peek() == '=') file.get();
  file.skip_space();
  if (file.peek() == '<' || file.remaining() == 0 || has_array_at(root_, file.position()))
    return numbers;
  throw ReadOnlyWhole("its base64 text is broken into lines or parts");
}

std::string VtkXmlFile::text(const XmlElement& array) const {
  constexpr std::size_t longest = 256;
  InputFile file = open_at(array);
  std::string letters;
  if (is_ascii(array)) {
    while (const auto code = parse_integer<int>(file.word('<')))
      letters += static_cast<char>(*code);
    return letters;
  }
  const VtkEncoding encoding = encoding_of(array);
  const std::uint64_t size = declared_size(file, encoding);
  letters.resize(std::min<std::uint64_t>(size, longest));
  if (size > 0) {
    open_vtk_data(file, encoding, size, name_of(array))(std::as_writable_bytes(std::span(letters)));
  }
  return letters;
}

}  // namespace clabi::detail
