#include "io/arrays/nrrd_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "io/fields/named_files.hpp"
#include "io/tables/column_names.hpp"
#include "support/parse_number.hpp"
#include "support/platform/path.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Numbers in text, as the bytes of doubles.
class NumeralBytes : public ByteStream {
 public:
  NumeralBytes(InputFile file, std::uint64_t count) : file_(std::move(file)), count_(count) {}

  void read(std::span<std::byte> to) override {
    for (; !to.empty(); to = to.subspan(sizeof(double))) {
      const std::string_view word = next_word();
      const std::optional<double> number = parse_number(word);
      if (!number) {
        file_.fail(fmt::format("there should be {} numbers, but after {} comes {}", count_, taken_,
                               word.empty() ? "the end of the file" : quote(word)));
      }
      std::memcpy(to.data(), &*number, sizeof(double));
      ++taken_;
    }
  }

  /// Decimal commas would otherwise pass for twice the numbers.
  void finish() override {
    skip((count_ - taken_) * sizeof(double));
    if (!parse_number(next_word())) return;
    file_.fail(fmt::format(
        "there are more than the {} numbers that 'sizes' declares; correct it, and write numbers "
        "with decimal points",
        count_));
  }

 private:
  std::string_view next_word() {
    for (file_.skip_space(); file_.peek() == ','; file_.skip_space()) file_.get();
    return file_.word(',');
  }

  InputFile file_;
  std::uint64_t count_;
  std::uint64_t taken_ = 0;
};

class HexBytes : public ByteStream {
 public:
  explicit HexBytes(InputFile file) : file_(std::move(file)) {}

  void read(std::span<std::byte> to) override {
    for (std::byte& byte : to) {
      const unsigned high = digit();
      byte = static_cast<std::byte>(16 * high + digit());
    }
  }

 private:
  unsigned digit() {
    file_.skip_space();
    const int c = file_.get();
    const auto text = static_cast<char>(c);
    unsigned value = 0;
    if (std::from_chars(&text, &text + 1, value, 16).ec == std::errc{}) return value;
    file_.fail(c == InputFile::end ? "the data is cut short"
                                   : quote({&text, 1}) + " is not a hexadecimal digit");
  }

  InputFile file_;
};

StoredType type_of(const NrrdHeader& header) {
  header.text("type");
  std::string name = header.keyword("type");
  if (name.ends_with("_t")) name.resize(name.size() - 2);
  const std::string sign = name.starts_with('u') ? "u" : "";
  for (const std::string_view prefix : {"unsigned", "signed", "u"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  if (name == "char") name = "int8";
  if (name == "short" || name == "shortint") name = "int16";
  if (name == "int") name = "int32";
  if (name == "longlong" || name == "longlongint") name = "int64";
  if (const std::optional<StoredType> type = stored_type(sign + name)) return *type;
  header.fail("type",
              fmt::format("is {}, which is not a type of numbers", quote(header.text("type"))));
}

std::endian byte_order_of(const NrrdHeader& header) {
  const std::string order = lower_case(header.text("endian"));
  if (order != "little" && order != "big") header.fail("endian", "must be little or big");
  return order == "big" ? std::endian::big : std::endian::little;
}

std::vector<std::size_t> axis_sizes(const NrrdHeader& header) {
  constexpr std::int64_t most_axes = 16;
  header.text("dimension");
  header.text("sizes");
  const std::int64_t rank = header.integer("dimension", 1);
  if (rank > most_axes)
    header.fail("dimension", fmt::format("is above the limit of {}", most_axes));
  std::vector<std::size_t> sizes;
  for (const std::string& word : header.items("sizes", static_cast<std::size_t>(rank))) {
    sizes.push_back(parse_integer<std::size_t>(word).value_or(0));
    if (sizes.back() == 0)
      header.fail("sizes", fmt::format("has {}, which is not a count", quote(word)));
  }
  return sizes;
}

NamedFile data_file(const NrrdHeader& header, const ReadOptions& options) {
  if (!header.has("data file")) return {header.path};
  const std::string& name = header.text("data file");
  const std::vector<std::string_view> words = words_of(name);
  if (name.starts_with("LIST") || (contains(name, "%") && words.size() >= 4)) {
    header.fail("data file", "names several files; join them, as 'unu save -f nrrd' does");
  }
  const std::filesystem::path path = header.path.parent_path() / path_of(name);
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error))
    return NamedFiles(header.path, options).add(path);
  header.fail("data file",
              fmt::format("is {}, but there is no such file beside the header", quote(name)));
}

InputFile text_file_at(const NamedFile& data, std::uint64_t start) {
  InputFile file = data.open();
  file.seek(start);
  return file;
}

}  // namespace

StoredArray nrrd_array(const NrrdHeader& header, const ReadOptions& options, FieldSource& source) {
  StoredArray array;
  array.name = "array";
  array.type = type_of(header);
  array.shape = axis_sizes(header);
  const std::string encoding = lower_case(header.text("encoding"));
  const bool is_text = is_one_of(encoding, {"ascii", "text", "txt"});
  const bool is_gzip = encoding == "gzip" || encoding == "gz";
  if (!is_text && !is_gzip && encoding != "raw" && encoding != "hex") {
    header.fail("encoding",
                fmt::format("is {}, and clabi reads raw, gzip, ascii and hex; convert it "
                            "with 'unu save -f nrrd -e gzip'",
                            quote(encoding)));
  }
  if (is_text) array.type = {{NumberType::Sort::floating, sizeof(double)}, std::endian::native};
  if (!is_text && array.type.number.size > 1) array.type.order = byte_order_of(header);
  const std::uint64_t bytes = array.pack(array.type.number.size, true);

  const NamedFile data = data_file(header, options);
  InputFile file = text_file_at(data, header.has("data file") ? 0 : header.end);
  file.set_binary();
  for (std::int64_t lines = header.integer("line skip", 0); lines > 0 && file.remaining() > 0;
       --lines) {
    file.line();
  }
  const std::int64_t skip = header.integer("byte skip", encoding == "raw" ? -1 : 0);
  if (is_gzip) {
    array.offset = static_cast<std::uint64_t>(skip);
  } else {
    const std::uint64_t to_tail = file.remaining() - std::min(bytes, file.remaining());
    file.seek(file.position() + (skip < 0 ? to_tail : static_cast<std::uint64_t>(skip)));
  }
  const std::uint64_t least = is_gzip   ? bytes / greatest_deflation
                              : is_text ? bytes / sizeof(double)
                                        : bytes;
  file.require(least, 1, is_gzip || is_text ? "bytes or more" : "bytes");

  const std::uint64_t start = file.position();
  if (is_gzip) {
    array.open = [=] { return inflated_bytes(binary_file_at(data.path, start), Deflated::gzip); };
  } else if (is_text) {
    array.open = [=] { return std::make_unique<NumeralBytes>(text_file_at(data, start), least); };
  } else if (encoding == "hex") {
    array.open = [=] { return std::make_unique<HexBytes>(text_file_at(data, start)); };
  } else {
    array.lie_in(data.path, start);
    if (file.remaining() > bytes) {
      source.say(warning("extra_bytes",
                         "{} bytes follow the data; check 'type', 'sizes' and the header's end",
                         file.remaining() - bytes));
    }
  }
  return array;
}

}  // namespace clabi::detail
