#include "clabi/io/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "io/choose_vectors.hpp"
#include "io/formats.hpp"
#include "support/text.hpp"

namespace clabi {
namespace detail {

std::string unsupported_dataset(std::string_view kind) {
  return fmt::format(
      "the dataset is {}, and clabi reads uniform grids (STRUCTURED_POINTS or ImageData); convert "
      "it with ParaView's Resample To Image or PyVista's sample",
      quote(kind));
}

namespace {

/// Puts the file's name on an error that does not know it.
template <class Work>
auto about_file(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    if (contains(error.what(), path.string())) throw;
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

/// The content decides, since extensions are often wrong.
std::unique_ptr<FieldSource> open_by_content(const std::filesystem::path& path) {
  InputFile file(path);
  file.skip_byte_order_mark();
  file.skip_space();
  const std::uint64_t start = file.position();
  std::string opening(std::min<std::uint64_t>(file.remaining(), 32), '\0');
  file.read(std::as_writable_bytes(std::span(opening)));
  file.seek(start);
  if (opening.starts_with('#') && contains(lower_case(opening), "vtk")) {
    return open_legacy_vtk(std::move(file));
  }
  if (opening.starts_with('<')) return open_vtk_xml(std::move(file));
  throw InputError("the format is not one that clabi reads: legacy VTK or .vti");
}

std::unique_ptr<FieldSource> open_source(const std::filesystem::path& path,
                                         const ReadOptions& options) {
  auto source = open_by_content(path);
  source->grid.origin = options.origin.value_or(source->grid.origin);
  source->grid.spacing = options.spacing.value_or(source->grid.spacing);
  sample_shape(source->grid, Centering::points);
  return source;
}

/// Which of x, y and z each given component is. Two components of a plane grid lie in the plane.
std::array<std::size_t, 3> component_axes(const Grid& grid, std::size_t components) {
  const Box box = grid.bounds();
  if (components == 3 || box.min[2] == box.max[2]) return {0, 1, 2};
  if (box.min[1] == box.max[1]) return {0, 2, 1};
  if (box.min[0] == box.max[0]) return {1, 2, 0};
  return {0, 1, 2};
}

/// Returns the largest finite number that it met, before dividing by the unit.
double gather(FieldSource& source, const std::vector<std::size_t>& chosen, double scale,
              ScaledFloats& floats) {
  const ArrayInfo& first_array = source.arrays[chosen.front()];
  const std::size_t width = first_array.components;
  const auto axes = component_axes(source.grid, width * chosen.size());
  const std::size_t size = 3 * sample_count(source.grid, first_array.centering);
  const double factor = scale / floats.unit;
  double largest = 0;
  for (std::size_t part = 0; part < chosen.size(); ++part) {
    source.read(chosen[part], [&](std::size_t first, std::span<const double> numbers) {
      // Only now has the source vouched for the size.
      floats.values.resize(size);
      float* vector = &floats.values.span()[3 * (first / width)];
      std::size_t component = first % width;
      for (const double number : numbers) {
        if (std::abs(number) > largest && std::isfinite(number)) largest = std::abs(number);
        vector[axes[part + component]] = static_cast<float>(number * factor);
        if (++component < width) continue;
        component = 0;
        vector += 3;
      }
    });
  }
  if (width * chosen.size() == 2) {
    for (std::size_t i = axes[2]; i < size; i += 3) floats.values.span()[i] = 0;
  }
  return largest * std::abs(scale);
}

ArraySummary summarize_array(FieldSource& source, std::size_t array) {
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  ArraySummary summary{source.arrays[array], none, none};
  const std::size_t width = summary.info.components;
  double size = 0;
  source.read(array, [&](std::size_t index, std::span<const double> numbers) {
    for (const double number : numbers) {
      size = width == 1 ? number : std::hypot(size, number);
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
    if (options.on_note && options.vectors.empty())
      options.on_note(describe_choice(*source, chosen));
    ScaledFloats floats;
    floats.unit = unit_for(gather(*source, chosen, options.vector_scale, floats));
    // Rarely, the numbers turn out not to suit a float as they are.
    if (floats.unit != 1) gather(*source, chosen, options.vector_scale, floats);
    return FieldAccess::make(source->grid, source->arrays[chosen.front()].centering,
                             std::move(floats));
  });
}

FileSummary summarize_file(const std::filesystem::path& path, const ReadOptions& options) {
  return detail::about_file(path, [&] {
    const auto source = detail::open_source(path, options);
    FileSummary summary{source->grid, {}};
    for (std::size_t i = 0; i < source->arrays.size(); ++i) {
      summary.arrays.push_back(detail::summarize_array(*source, i));
    }
    return summary;
  });
}

}  // namespace clabi
