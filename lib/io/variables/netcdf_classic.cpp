// NetCDF 3: the classic, 64-bit offset and 64-bit data forms. netcdf-c would read the missing end
// of a file that was cut short as zeros.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/variables/variables.hpp"
#include "support/arithmetic.hpp"
#include "support/platform/path.hpp"

namespace clabi::detail {
namespace {

class NetcdfClassic : public VariableFile {
 public:
  explicit NetcdfClassic(InputFile file) : file_(std::move(file)) {
    path = file_.name();
    is_netcdf = true;
    file_.set_binary();
    file_.seek(3);
    const int version = file_.get();
    if (version != 1 && version != 2 && version != 5) {
      file_.fail(failure("damaged_file", "the NetCDF version is {}, not 1, 2 or 5", version));
    }
    count_width_ = version == 5 ? 8 : 4;
    offset_width_ = version == 1 ? 4 : 8;
    records_ = integer(count_width_);
    for (std::size_t left = list_size(10, "dimensions"); left > 0; --left) {
      dimensions_.push_back({name(), integer(count_width_)});
    }
    groups[""] = attributes();
    for (std::size_t left = list_size(11, "variables"); left > 0; --left) add_variable();
    check_layout();
  }

  std::optional<PlainVariable> plain(const Variable& variable) override {
    const Stored& stored = stored_.at(variable.name);
    PlainVariable found({path_of(path), stored.start, variable.type, std::endian::big},
                        variable.shape());
    if (stored.has_records) found.strides.front() = record_size_;
    return found;
  }

  SlabReader open(const Variable& variable, std::size_t /*count*/, std::size_t /*cache*/) override {
    const Stored stored = stored_.at(variable.name);
    return [this, stored, &variable](const Slab& slab, std::span<double> numbers) {
      Sizes shape = variable.shape();
      Slab part = slab;
      const std::size_t first = stored.has_records ? std::exchange(part.start[0], 0) : 0;
      const std::size_t records = stored.has_records ? std::exchange(part.count[0], 1) : 1;
      for (std::size_t record = first; record < first + records; ++record) {
        for_each_run(shape, part, [&](std::size_t offset, std::size_t length) {
          file_.seek(stored.start + record * record_size_ + offset * variable.type.size);
          read_numbers(variable.type, numbers.first(length));
          numbers = numbers.subspan(length);
        });
      }
    };
  }

  std::vector<std::string> labels_along(const Dimension& dimension) override {
    const auto found = stored_.find(dimension.name);
    if (found == stored_.end() || find(dimension.name) != nullptr || found->second.has_records ||
        found->second.bytes > longest_attribute) {
      return {};
    }
    file_.seek(found->second.start);
    std::string text(found->second.bytes, '\0');
    file_.read(std::as_writable_bytes(std::span(text)));
    return padded_texts(text, dimension.size);
  }

 private:
  struct Stored {
    std::uint64_t start;
    /// The bytes of the variable, or of one record if it has records.
    std::uint64_t bytes;
    bool has_records;
  };

  std::uint64_t integer(std::size_t width) {
    file_.require(width, 1, "bytes of the header");
    std::uint64_t value = 0;
    for (; width > 0; --width) value = value << 8U | static_cast<std::uint64_t>(file_.get());
    return value;
  }

  std::size_t count(std::size_t item_size, std::string_view what, std::size_t most) {
    const std::uint64_t size = integer(count_width_);
    file_.require(size, item_size, what);
    if (size > most)
      file_.fail(failure("damaged_file", "{} {} are more than the limit, {}", size, what, most));
    return size;
  }

  std::size_t list_size(std::uint64_t tag, std::string_view what) {
    const std::uint64_t found = integer(4);
    const std::size_t size = count(8, what, most_arrays);
    if (found != tag && (found != 0 || size != 0)) {
      file_.fail(
          failure("damaged_file", "the list of {} should begin here; the header is damaged", what));
    }
    return size;
  }

  void skip_padding() { file_.seek(round_up(file_.position(), 4)); }

  std::string letters(std::size_t size) {
    std::string text(size, '\0');
    file_.read(std::as_writable_bytes(std::span(text)));
    skip_padding();
    return text;
  }

  std::string name() { return letters(count(1, "letters of a name", 4096)); }

  /// Reads the code of a type. Null stands for text.
  std::optional<NumberType> type() {
    using enum NumberType::Sort;
    static constexpr std::array<std::optional<NumberType>, 11> types{
        NumberType{signed_integer, 1},   std::nullopt,
        NumberType{signed_integer, 2},   NumberType{signed_integer, 4},
        NumberType{floating, 4},         NumberType{floating, 8},
        NumberType{unsigned_integer, 1}, NumberType{unsigned_integer, 2},
        NumberType{unsigned_integer, 4}, NumberType{signed_integer, 8},
        NumberType{unsigned_integer, 8}};
    const std::uint64_t code = integer(4);
    if (code < 1 || code > types.size())
      file_.fail(failure("damaged_file", "{} is no NetCDF type", code));
    return types[code - 1];
  }

  void read_numbers(NumberType number_type, std::span<double> numbers) {
    read_binary_numbers([&](std::span<std::byte> to) { file_.read(to); }, number_type,
                        std::endian::big, numbers.size(),
                        [&](std::size_t first, std::span<const double> run) {
                          std::ranges::copy(run, numbers.subspan(first).begin());
                        });
  }

  VariableAttributes attributes() {
    VariableAttributes found;
    for (std::size_t left = list_size(12, "attributes"); left > 0; --left) {
      AttributeValue& attribute = found[name()];
      const std::optional<NumberType> number_type = type();
      const std::size_t width = number_type ? number_type->size : 1;
      const std::size_t size = count(width, "values of an attribute", SIZE_MAX);
      if (size > longest_attribute) {
        file_.seek(file_.position() + size * width);
      } else if (number_type) {
        attribute.is_floating = number_type->sort == NumberType::Sort::floating;
        attribute.numbers.resize(size);
        read_numbers(*number_type, attribute.numbers);
      } else {
        attribute.texts = {letters(size)};
      }
      skip_padding();
    }
    return found;
  }

  void add_variable() {
    Variable variable{name()};
    for (std::size_t left = count(count_width_, "dimensions", greatest_rank); left > 0; --left) {
      const std::uint64_t id = integer(count_width_);
      if (id >= dimensions_.size() || (dimensions_[id].size == 0 && !variable.dimensions.empty())) {
        file_.fail(failure("damaged_file", "{} cannot have dimension number {}",
                           quote(variable.name), id));
      }
      variable.dimensions.push_back(dimensions_[id]);
    }
    variable.attributes = attributes();
    const std::optional<NumberType> number_type = type();
    variable.type = number_type.value_or(NumberType{.size = 1});
    const Sizes shape = variable.shape();
    const bool has_records = !shape.empty() && shape.front() == 0;
    const std::uint64_t bytes = variable.type.size * file_.locate([&] {
      return product_of(std::span(shape).subspan(has_records ? 1 : 0));
    });
    // Its field has no room for a large size, and writers disagree on the padding.
    const std::uint64_t declared = integer(count_width_);
    if (bytes < INT32_MAX && declared != 0 && round_up(declared, 4) != round_up(bytes, 4)) {
      file_.fail(failure("damaged_file",
                         "{} declares {} bytes, but its dimensions and type make {}",
                         quote(variable.name), declared, bytes));
    }
    if (!stored_.emplace(variable.name, Stored{integer(offset_width_), bytes, has_records})
             .second) {
      file_.fail(failure("damaged_file", "two variables are named {}", quote(variable.name)));
    }
    if (number_type) variables.push_back(std::move(variable));
  }

  void check_layout() {
    const std::uint64_t header_end = file_.position();
    const std::uint64_t size = header_end + file_.remaining();
    std::uint64_t first_record = size;
    std::size_t with_records = 0;
    for (const auto& [variable, stored] : stored_) {
      if (!stored.has_records) continue;
      // A sole variable's records are not padded.
      record_size_ = ++with_records == 1 ? stored.bytes
                                         : round_up(record_size_, 4) + round_up(stored.bytes, 4);
      record_size_ = std::min(record_size_, 2 * size);
      first_record = std::min(first_record, stored.start);
    }
    const bool is_streamed = records_ == (count_width_ == 4 ? UINT32_MAX : UINT64_MAX);
    if (is_streamed && with_records > 0) records_ = (size - first_record) / record_size_;
    for (const auto& [variable, stored] : stored_) {
      const std::uint64_t records = stored.has_records ? records_ : 1;
      if (records == 0) continue;
      if (stored.start < header_end)
        file_.fail(failure("damaged_file", "{} begins within the header", quote(variable)));
      file_.seek(stored.start);
      if (records > 1) {
        file_.require(records - 1, record_size_, "more records of " + quote(variable));
        file_.seek(stored.start + (records - 1) * record_size_);
      }
      file_.require(stored.bytes, 1, "bytes of " + quote(variable));
    }
    for (Variable& variable : variables) {
      if (stored_.at(variable.name).has_records) variable.dimensions.front().size = records_;
    }
  }

  InputFile file_;
  std::size_t count_width_ = 4;
  std::size_t offset_width_ = 4;
  std::uint64_t records_ = 0;
  std::uint64_t record_size_ = 0;
  std::vector<Dimension> dimensions_;
  std::map<std::string, Stored> stored_;
};

}  // namespace

std::unique_ptr<VariableFile> open_netcdf_classic(InputFile file) {
  return std::make_unique<NetcdfClassic>(std::move(file));
}

}  // namespace clabi::detail
