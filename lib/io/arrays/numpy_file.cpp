// NumPy's .npy, versions 1 to 3, and .npz, which is a ZIP archive of those.

#include "io/arrays/numpy_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/bytes/zip.hpp"
#include "support/message.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// A whole array's type, or one field of a structured one.
struct RecordField {
  std::string name;
  std::string type;
  std::vector<std::size_t> shape;
};

struct NpyHeader {
  std::vector<RecordField> fields;
  std::optional<std::vector<std::size_t>> shape;
  std::optional<bool> is_fortran;
};

/// The header is a Python dictionary. Errors know no file.
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : text_(text) {}

  NpyHeader parse() {
    NpyHeader header;
    for (expect("{"); !take("}"); take(",")) {
      const std::string key = text();
      expect(":");
      if (key == "shape") {
        header.shape = shape();
      } else if (key == "descr") {
        header.fields = fields();
      } else if (key == "fortran_order") {
        header.is_fortran = take("True");
        if (!*header.is_fortran) expect("False");
      } else {
        throw InputError(failure("malformed_file",
                                 "the header is damaged: it has the unknown key {}", quote(key)));
      }
    }
    if (header.shape && header.is_fortran && !header.fields.empty()) return header;
    throw InputError(failure("malformed_file",
                             "the header is damaged: it needs descr, fortran_order and shape"));
  }

 private:
  bool take(std::string_view word) {
    while (!text_.empty() && is_space(text_.front())) text_.remove_prefix(1);
    if (!text_.starts_with(word)) return false;
    text_.remove_prefix(word.size());
    return true;
  }

  void expect(std::string_view word) {
    if (!take(word)) refuse(word);
  }

  [[noreturn]] void refuse(std::string_view expected) const {
    throw InputError(failure("malformed_file",
                             "the header is damaged, or nests records: expected {} at {}", expected,
                             quote(trimmed(text_))));
  }

  std::string text() {
    take("u");
    const char mark = take("'") ? '\'' : take("\"") ? '"' : '\0';
    const std::size_t end = text_.find(mark);
    if (mark == '\0' || end == std::string_view::npos) refuse("text in quotes");
    std::string inside(text_.substr(0, end));
    text_.remove_prefix(end + 1);
    return inside;
  }

  std::vector<std::size_t> shape() {
    constexpr std::size_t most_dimensions = 64;
    std::vector<std::size_t> sizes;
    for (expect("("); !take(")"); take(",")) {
      const std::string_view digits = text_.substr(0, text_.find_first_not_of("0123456789"));
      const auto size = parse_integer<std::size_t>(digits);
      if (!size || sizes.size() == most_dimensions) refuse("a size or )");
      sizes.push_back(*size);
      text_.remove_prefix(digits.size());
      take("L");
    }
    return sizes;
  }

  std::vector<RecordField> fields() {
    if (!take("[")) return {{"", text(), {}}};
    std::vector<RecordField> all;
    for (; !take("]"); take(",")) {
      RecordField& field = all.emplace_back();
      expect("(");
      field.name = text();
      expect(",");
      field.type = text();
      if (take(",")) field.shape = shape();
      expect(")");
    }
    return all;
  }

  std::string_view text_;
};

/// Of any of NumPy's types. It is 0 for Python objects, which are pickled.
std::uint64_t item_size(std::string_view type) {
  const std::size_t sort = std::min(type.find_first_not_of("<>=|"), type.size());
  if (sort == type.size() || type[sort] == 'O') return 0;
  const std::string_view digits =
      type.substr(0, type.find('[')).substr(std::min(sort + 1, type.find('[')));
  return std::uint64_t{parse_integer<std::uint32_t>(digits).value_or(0)} *
         (type[sort] == 'U' ? 4 : 1);
}

/// Complex or pickled arrays may be the vectors or a component, so leaving one out is a warning.
Message not_real(const std::string& name, std::string_view type) {
  const char* kind = contains(type, "c")   ? "complex numbers; save their real part"
                     : contains(type, "O") ? "pickled Python objects; save arrays of numbers"
                                           : nullptr;
  return with_code(kind != nullptr ? Severity::warning : Severity::note, "array_left_out",
                   phrase("{} is left out: it has the type {}, and so {}", quote(name), quote(type),
                          kind != nullptr ? kind : "no numbers"));
}

class NpyReader {
 public:
  /// `whole` has the name and the stream, which lies at `start` in the file and has `size` bytes.
  NpyReader(std::filesystem::path path, std::uint64_t start, std::uint64_t size, StoredArray whole)
      : path_(std::move(path)), start_(start), size_(size), whole_(std::move(whole)) {}

  void add_to(NumpyFile& file) {
    const NpyHeader header = read_header();
    whole_.shape = *header.shape;
    std::vector<StoredArray> parts;
    std::uint64_t record_size = 0;
    for (const RecordField& field : header.fields) {
      StoredArray part = whole_;
      if (!field.name.empty()) part.name = field.name;
      part.shape = field.shape;
      part.offset += record_size;
      const std::uint64_t bytes = part.pack(item_size(field.type), false);
      if (bytes > UINT64_MAX - record_size) fail("its type is too large");
      record_size += bytes;
      const std::optional<StoredType> type = stored_type(field.type);
      if (type && type->number.size == item_size(field.type)) {
        part.type = *type;
        if (bytes > 0) parts.push_back(std::move(part));
      } else if (!contains(field.type, "V")) {
        file.left_out.push_back(not_real(part.name, field.type));
        if (item_size(field.type) == 0) return;
      }
    }
    const std::uint64_t bytes = whole_.pack(record_size, *header.is_fortran);
    if (bytes > size_ - whole_.offset) {
      fail(fmt::format(
          "{} needs {} bytes, but only {} follow; the file is cut short or its header is wrong",
          described(whole_), bytes, size_ - whole_.offset));
    }
    if (bytes == 0) return;
    for (StoredArray& part : parts) {
      part.shape.insert(part.shape.begin(), whole_.shape.begin(), whole_.shape.end());
      part.strides.insert(part.strides.begin(), whole_.strides.begin(), whole_.strides.end());
      file.arrays.push_back(std::move(part));
    }
  }

 private:
  NpyHeader read_header() {
    constexpr std::uint64_t longest_header = 65535;
    const auto bytes = whole_.open();
    if (take_text(*bytes, npy_magic.size()) != npy_magic) {
      fail(quote(whole_.name) + " does not begin as a NumPy array does");
    }
    const std::uint64_t version = take_little_endian(*bytes, 2) % 256;
    if (version < 1 || version > 3) {
      fail(fmt::format("the .npy version is {}, and clabi knows 1 to 3", version));
    }
    const std::size_t width = version == 1 ? 2 : 4;
    const std::uint64_t length = take_little_endian(*bytes, width);
    if (length > longest_header) {
      fail(fmt::format("the header has {} bytes, and the limit is {}", length, longest_header));
    }
    const std::string text = take_text(*bytes, length);
    whole_.offset = npy_magic.size() + 2 + width + length;
    try {
      return HeaderParser(text).parse();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  [[noreturn]] void fail(std::string_view cause) const {
    InputFile file = binary_file_at(path_, start_);
    if (!whole_.has_checksum) file.seek(whole_.offset);
    file.fail(cause);
  }

  std::filesystem::path path_;
  std::uint64_t start_;
  std::uint64_t size_;
  StoredArray whole_;
};

void add_archive(const std::filesystem::path& path, NumpyFile& file) {
  constexpr std::string_view suffix = ".npy";
  constexpr std::size_t most_arrays = 4096;
  for (const ZipMember& member : zip_members(path)) {
    if (member.name == "[Content_Types].xml" || member.name == "mimetype") {
      throw InputError(
          failure("foreign_format", "it is a spreadsheet or a document; save the table as CSV"));
    }
    if (!member.name.ends_with(suffix) || member.name.starts_with("__MACOSX/")) continue;
    StoredArray whole;
    whole.name = member.name.substr(0, member.name.size() - suffix.size());
    whole.open = [path, member] { return open_member(path, member); };
    whole.has_checksum = true;
    if (!member.is_deflated) whole.plain_file = path;
    whole.plain_start = member.start;
    NpyReader(path, member.start, member.size, std::move(whole)).add_to(file);
    if (file.arrays.size() + file.left_out.size() > most_arrays) {
      throw InputError(
          failure("too_many_arrays", "it has more arrays than the limit of {}", most_arrays));
    }
  }
}

}  // namespace

bool is_numpy(std::string_view head) {
  return head.starts_with(npy_magic) || head.starts_with("PK\3\4") || head.starts_with("PK\5\6");
}

NumpyFile open_numpy_file(const std::filesystem::path& path) {
  NumpyFile file;
  InputFile input(path);
  if (input.peek() == 'P') {
    add_archive(path, file);
  } else {
    StoredArray whole;
    whole.name = "array";
    whole.lie_in(path, 0);
    NpyReader(path, 0, input.remaining(), std::move(whole)).add_to(file);
  }
  if (!file.arrays.empty()) return file;
  if (!file.left_out.empty()) throw InputError(file.left_out.front());
  throw InputError(failure("no_vectors", "it holds no NumPy array with a number in it"));
}

}  // namespace clabi::detail
