// Vectors with no header. The file's size tells how many components they have.

#include "field/storage.hpp"
#include "io/arrays/array_formats.hpp"
#include "io/arrays/array_source.hpp"
#include "support/arithmetic.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// Fortran puts a record's length before and after it.
std::uint64_t record_marker_size(InputFile& file, std::endian order) {
  const std::uint64_t size = file.remaining();
  if (size <= 8) return 0;
  for (const std::uint64_t at : {std::uint64_t{0}, size - 4}) {
    file.seek(at);
    auto length = static_cast<std::uint32_t>(take_little_endian(file, 4));
    if (order == std::endian::big) length = byte_swapped(length);
    if (length != size - 8) return 0;
  }
  return 4;
}

StoredType type_named(const std::string& name) {
  if (const std::optional<StoredType> type = stored_type(name)) return *type;
  throw InputError(failure(
      "invalid_option",
      "{} is {}; it takes a type of real numbers as NumPy spells it, such as float32, int16 or >f8",
      Option{"dtype"}, quote(name)));
}

}  // namespace

std::unique_ptr<FieldSource> open_raw(const FileHead& head, const ReadOptions& options) {
  const std::filesystem::path& path = head.path;
  auto source = std::make_unique<ArraySource>();
  source->heeds.shape = source->heeds.dtype = source->heeds.axis_order = true;
  const auto [nx, ny, nz] = source->grid.shape = *options.shape;
  const std::size_t points = sample_count(source->grid, Centering::points);

  StoredArray array;
  array.name = "array";
  if (!options.dtype.empty()) array.type = type_named(options.dtype);
  InputFile file = binary_file_at(path, 0);
  const std::uint64_t size = file.remaining();
  const std::uint64_t marker = record_marker_size(file, array.type.order);
  const std::uint64_t bytes = size - 2 * marker;
  std::size_t& width = array.type.number.size;
  if (options.dtype.empty() && bytes / points >= 2 * sizeof(double)) width = sizeof(double);
  const std::size_t components = bytes / points / width;
  if (components * points * width != bytes || components < 1 || components > 3) {
    throw InputError(failure(
        "size_mismatch",
        "it has {} bytes, but {} x {} x {} vectors of {}-byte numbers take {}, or {} with two "
        "components; check {} and {}, and that the file is whole and has no header",
        size, nx, ny, nz, width, 3 * points * width, 2 * points * width, Option{"shape"},
        Option{"dtype"}));
  }
  array.lie_in(path, marker);
  const bool is_xyz = options.axis_order == AxisOrder::xyz;
  array.shape = {is_xyz ? nx : nz, ny, is_xyz ? nz : nx, components};
  array.pack(width, false);

  source->say(warning(
      "component_dimension_guessed",
      "the file is assumed to hold the {} components of each vector together{}", components,
      options.axis_order
          ? Message{}
          : phrase(", with x running fastest; if z does, add {}", Option{"axis_order", "xyz"})));
  if (options.dtype.empty()) {
    source->say(
        warning("dtype_guessed",
                "going by its size, its numbers are little-endian float{}; {} can say otherwise",
                8 * width, Option{"dtype"}));
  }
  source->add(std::move(array), is_xyz ? "xyzc" : "zyxc", Centering::points);
  return source;
}

}  // namespace clabi::detail
