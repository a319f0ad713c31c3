#include "clabi/io/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "io/bytes/about_file.hpp"
#include "io/bytes/file_head.hpp"
#include "io/fields/choose_vectors.hpp"
#include "io/fields/load_field.hpp"
#include "io/fields/units.hpp"
#include "io/formats.hpp"
#include "io/open_plain.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi {
namespace detail {

namespace {

/// Its signature may follow a block of the user's, as in MATLAB's files.
bool is_hdf5(InputFile& file) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  const std::uint64_t size = file.position() + file.remaining();
  std::string found(signature.size(), '\0');
  for (const std::uint64_t at : {0U, 512U, 1024U, 2048U, 4096U, 8192U}) {
    if (at + found.size() > size) break;
    file.seek(at);
    file.read(std::as_writable_bytes(std::span(found)));
    if (found == signature) return true;
  }
  return false;
}

/// The content decides, since extensions are often wrong.
std::unique_ptr<FieldSource> open_by_content(const std::filesystem::path& path,
                                             const ReadOptions& options) {
  InputFile file(path);
  const FileHead head(path);
  const std::string& bytes = head.bytes;
  if (bytes.starts_with("CDF") && bytes.size() > 3 && bytes[3] >= 0 && bytes[3] < '\t') {
    return open_netcdf(std::move(file), options);
  }
  if (is_hdf5(file)) return open_hdf5(path.string(), options);
  const std::string_view text = head.text;
  const std::string opening =
      lower_case(text.substr(0, std::min<std::size_t>(text.find('\n'), 32)));
  const bool is_legacy = opening.starts_with('#') && contains(opening, "vtk") &&
                         (contains(opening, "datafile") || contains(opening, "version"));
  const bool is_xml =
      opening.starts_with("<?xml") || opening.starts_with("<vtk") || opening.starts_with("<!");
  if (!is_legacy && !is_xml) return open_plain(path, options);
  file = head.open_text();
  file.skip_space();
  return is_legacy ? open_legacy_vtk(std::move(file)) : open_vtk_xml(std::move(file));
}

void refuse_unheeded(const FieldSource& source, const ReadOptions& options) {
  const auto check = [](bool given, bool heeded, const char* flag, const char* why) {
    if (!given || heeded) return;
    throw InputError(fmt::format("{} does not apply, since the file {}; leave it out", flag, why));
  };
  check(!options.select.empty(), source.heeds.select, "--select", "has only the grid's dimensions");
  check(options.axis_order.has_value(), source.heeds.axis_order, "--axis-order", "names its axes");
  check(options.shape.has_value(), source.heeds.shape, "--shape", "gives its own shape");
  check(!options.dtype.empty(), source.heeds.dtype, "--dtype", "gives its own types");
  if (!options.columns.empty() && !source.heeds.columns) {
    throw InputError(failure("option_unheeded",
                             "{} does not apply, since the file is not a table; leave it out",
                             Option{"columns"}));
  }
}

std::unique_ptr<FieldSource> open_source(const std::filesystem::path& path,
                                         const ReadOptions& options) {
  auto source = open_by_content(path, options);
  refuse_unheeded(*source, options);
  Grid& grid = source->grid;
  grid.origin = options.origin.value_or(grid.origin);
  if (options.spacing) {
    if (std::ranges::any_of(grid.coordinates, [](const auto& axis) { return !axis.empty(); })) {
      source->warnings.emplace_back("--spacing replaces the file's uneven coordinates");
    }
    grid.spacing = *options.spacing;
    grid.coordinates = {};
    source->unit.clear();
  }
  sample_shape(grid, Centering::points);
  return source;
}

void note_missing_component(FieldSource& source, const std::vector<std::size_t>& chosen) {
  const std::string_view start = "the vectors have no third component";
  const auto says_so = [](const Message& said) { return said.code == "no_third_component"; };
  if (chosen.size() * source.arrays[chosen.front()].components == 3 ||
      std::ranges::count(source.grid.shape, 1) > 0 ||
      std::ranges::any_of(source.messages, says_so)) {
    return;
  }
  source.notes.push_back(
      fmt::format("{}, so each line keeps its z; --vectors U,V,W names one", start));
}

void pass_on_messages(const FieldSource& source, const ReadOptions& options) {
  for (const std::string& text : source.notes) tell(options, note("note", "{}", text));
  for (const std::string& text : source.warnings) tell(options, warning("warning", "{}", text));
  for (const Message& message : source.messages) tell(options, message);
}

/// std::hypot is slow, and needed only where squares would leave a double's range.
double with_component(double size, double number) {
  const double squares = size * size + number * number;
  return std::isnormal(squares) ? std::sqrt(squares) : std::hypot(size, number);
}

ArraySummary summarize_array(FieldSource& source, std::size_t array) {
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  ArraySummary summary{source.arrays[array], none, none};
  const std::size_t width = summary.info.components;
  double size = 0;
  source.read(array, [&](std::size_t index, std::span<const double> numbers) {
    for (const double number : numbers) {
      size = width == 1 ? number : with_component(size, number);
      if (++index % width != 0) continue;
      if (std::isfinite(size)) {
        summary.least = std::fmin(summary.least, size);
        summary.greatest = std::fmax(summary.greatest, size);
      }
      size = 0;
    }
  });
  return summary;
}

}  // namespace
}  // namespace detail

VectorField read_field(const std::filesystem::path& path, const ReadOptions& options) {
  using namespace detail;
  if (!std::isnormal(options.vector_scale)) {
    throw InputError(
        fmt::format("vector_scale is {}; it must be finite and not 0", options.vector_scale));
  }
  return about_file(path, [&] {
    const auto source = open_source(path, options);
    const std::vector<std::size_t> chosen = choose_vectors(*source, options.vectors);
    if (options.vectors.empty()) source->notes.push_back(describe_choice(*source, chosen));
    warn_of_units(*source, chosen, options.vector_scale);
    note_missing_component(*source, chosen);
    VectorField field = load_field(path, *source, chosen, options);
    pass_on_messages(*source, options);
    return field;
  });
}

FileSummary summarize_file(const std::filesystem::path& path, const ReadOptions& options) {
  return detail::about_file(path, [&] {
    const auto source = detail::open_source(path, options);
    FileSummary summary{source->grid, {}, source->unit, source->dimensions};
    if (const auto likeliest = detail::likeliest_vectors(*source);
        options.vectors.empty() && !likeliest.empty()) {
      source->notes.push_back(detail::describe_choice(*source, likeliest));
    }
    for (std::size_t i = 0; i < source->arrays.size(); ++i) {
      summary.arrays.push_back(detail::summarize_array(*source, i));
    }
    detail::pass_on_messages(*source, options);
    return summary;
  });
}

}  // namespace clabi
