#include "clabi/io/read.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "io/bytes/about_file.hpp"
#include "io/bytes/input_file.hpp"
#include "io/coordinates/settle.hpp"
#include "io/fields/choose_vectors.hpp"
#include "io/fields/load_field.hpp"
#include "io/fields/read_source.hpp"
#include "io/fields/recipe.hpp"
#include "io/fields/units.hpp"
#include "io/fields/vector_candidates.hpp"
#include "io/meshes/blocks.hpp"
#include "io/meshes/parts.hpp"
#include "io/series/read_series.hpp"

#include "field/axes.hpp"
#include "support/message.hpp"
#include "support/platform/path.hpp"
#include "support/text.hpp"

namespace clabi {
namespace detail {

namespace {

void refuse_unheeded(const FieldSource& source, const ReadOptions& options) {
  const auto check = [](bool given, bool heeded, const char* option, const char* why) {
    if (!given || heeded) return;
    throw InputError(failure("option_unheeded",
                             "{} does not apply, since the file {}; leave it out", Option{option},
                             why));
  };
  check(!options.select.empty(), source.heeds.select, "select", "has only the grid's dimensions");
  check(options.axis_order.has_value(), source.heeds.axis_order, "axis_order", "names its axes");
  check(options.shape.has_value(), source.heeds.shape, "shape", "gives its own shape");
  check(!options.dtype.empty(), source.heeds.dtype, "dtype", "gives its own types");
  check(!options.columns.empty(), source.heeds.columns, "columns", "is not a table");
  check(options.origin.has_value(), !source.mesh, "origin", "places each point of a mesh");
  check(options.spacing.has_value(), !source.mesh, "spacing", "places each point of a mesh");
}

std::unique_ptr<FieldSource> open_source(const std::filesystem::path& path,
                                         const ReadOptions& options, const SourceOpener& open) {
  auto source = about_file(path, [&] {
    auto opened = open();
    build_mesh(*opened, options);
    refuse_unheeded(*opened, options);
    return opened;
  });
  Grid& grid = source->grid;
  if (options.origin) {
    grid.origin = *options.origin;
    check_origin(grid, true);
  }
  if (options.spacing) {
    if (std::ranges::any_of(grid.coordinates, [](const auto& axis) { return !axis.empty(); })) {
      source->say(warning("coordinates_replaced", "{} replaces the file's uneven coordinates",
                          Option{"spacing"}));
    }
    grid.spacing = *options.spacing;
    grid.coordinates = {};
    source->unit.clear();
    check_spacing(grid, true);
  }
  about_file(path, [&] { sample_shape(grid, Centering::points); });
  return source;
}

void warn_of_missing_component(FieldSource& source, const std::vector<std::size_t>& chosen) {
  const auto says_so = [](const Message& said) { return said.code == "no_third_component"; };
  const auto is_flat = [&](std::size_t axis) { return is_flat_along(source, axis); };
  if (chosen.size() * source.arrays[chosen.front()].components == 3 || is_flat(0) || is_flat(1) ||
      is_flat(2) || std::ranges::any_of(source.messages, says_so)) {
    return;
  }
  if (source.declared == Coordinates::spherical || source.declared == Coordinates::cylindrical) {
    return source.say(warning("no_third_component",
                              "the vectors have no third component, so it is taken to be 0; {} "
                              "names one",
                              Option{"vectors", "U,V,W"}));
  }
  const bool is_surface = source.mesh && source.mesh->dimension() == 2;
  source.say(warning(
      "no_third_component", "the vectors have no third component, so {}; {} names one",
      is_surface ? "it is taken to be 0 on a surface that is not level" : "each line keeps its z",
      Option{"vectors", "U,V,W"}));
}

void pass_on_messages(const FieldSource& source, const ReadOptions& options) {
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

/// Tells of the likeliest vectors, and gives them. On a no-slip wall those are zero, and the lines
/// that show the flow follow the wall's shear stress instead.
std::vector<std::size_t> announce_vectors(FieldSource& source, std::vector<std::size_t> likeliest) {
  const auto is_flat = [&](std::size_t axis) { return is_flat_along(source, axis); };
  const auto is_zero = [&](std::size_t array) {
    const ArraySummary summary = summarize_array(source, array);
    return summary.least == 0 && summary.greatest == 0;
  };
  const bool is_curved_surface =
      source.mesh && source.mesh->dimension() == 2 && !is_flat(0) && !is_flat(1) && !is_flat(2);
  for (const std::vector<std::size_t>& other : vector_candidates(source)) {
    const std::string name = lower_case(source.arrays[other.front()].name);
    const bool is_shear = contains(name, "shear") || contains(name, "friction");
    if (!is_curved_surface || !is_shear || other == likeliest) continue;
    if (!std::ranges::all_of(likeliest, is_zero)) break;
    source.say(warning("vectors_guessed", "{} is zero all over this surface, as on a wall, so {}",
                       quote(source.arrays[likeliest.front()].name),
                       describe_choice(source, other)));
    return other;
  }
  source.say(describe_choice(source, likeliest));
  return likeliest;
}

FileSummary summarize_source(const std::filesystem::path& path, const ReadOptions& options,
                             const SourceOpener& open) {
  auto source = open_source(path, options, open);
  return about_file(path, [&] {
    const Coordinates coordinates = describe_coordinates(source, options);
    FileSummary summary{source->grid, {}, source->unit, source->dimensions, source->mesh};
    summary.coordinates = coordinates;
    summary.is_staggered = source->is_staggered;
    if (const auto likeliest = likeliest_vectors(*source);
        options.vectors.empty() && !likeliest.empty()) {
      announce_vectors(*source, likeliest);
    }
    for (std::size_t i = 0; i < source->arrays.size(); ++i) {
      summary.arrays.push_back(summarize_array(*source, i));
    }
    pass_on_messages(*source, options);
    return summary;
  });
}

/// Names the files in errors.
std::filesystem::path name_of_parts(const std::vector<std::filesystem::path>& paths) {
  if (paths.empty()) throw InputError(failure("no_files", "no file is named; give at least one"));
  if (paths.size() == 1) return paths[0];
  return detail::path_of(fmt::format(
      "{} and {}", paths[0].string(),
      paths.size() == 2 ? paths[1].string() : fmt::format("{} more files", paths.size() - 1)));
}

}  // namespace
}  // namespace detail

VectorField detail::read_source(const std::filesystem::path& path, const ReadOptions& options,
                                const SourceOpener& open) {
  if (!std::isnormal(options.vector_scale)) {
    throw InputError(failure("invalid_option", "{} is {}; it must be finite and not 0",
                             Option{"vector_scale"}, options.vector_scale));
  }
  auto source = open_source(path, options, open);
  return about_file(path, [&] {
    std::vector<std::size_t> chosen = choose_vectors(*source, options.vectors);
    if (options.vectors.empty()) chosen = announce_vectors(*source, chosen);
    source->keep_blocks_with(chosen);
    const Bases bases = settle_coordinates(source, chosen, options);
    source->lacks_component = chosen.size() * source->arrays[chosen.front()].components == 2;
    source->unit_names = unit_names_of(*source, source->arrays[chosen[0]], bases.of_grid, options);
    warn_of_missing_component(*source, chosen);
    // Vectors that are to be turned cannot stay in their file.
    ReadOptions loading = options;
    if (bases.of_grid != bases.of_components) loading.memory_limit = SIZE_MAX;
    VectorField field = in_settled_coordinates(load_field(path, *source, chosen, loading), bases);
    pass_on_messages(*source, options);
    return field;
  });
}

VectorField read_field(const std::filesystem::path& path, const ReadOptions& options) {
  return read_parts({path}, options);
}

detail::PartsReader detail::own_reader() {
  const auto times = [](const Paths& paths, ReadOptions options) {
    options.series = true;
    return about_file(name_of_parts(paths), [&] { return open_parts(paths, options)->times; });
  };
  const auto field = [](const Paths& paths, const ReadOptions& options) {
    return read_source(name_of_parts(paths), options, [&] { return open_parts(paths, options); });
  };
  return {times, field};
}

VectorField read_parts(const std::vector<std::filesystem::path>& paths,
                       const ReadOptions& options) {
  const detail::PartsReader reader = detail::own_reader();
  const detail::ChosenSnapshot one = detail::choose_snapshot(paths, options, reader);
  return reader.field(one.paths, one.options);
}

FileSummary summarize_file(const std::filesystem::path& path, const ReadOptions& options) {
  return summarize_parts({path}, options);
}

FileSummary summarize_parts(const std::vector<std::filesystem::path>& paths,
                            const ReadOptions& options) {
  const detail::PartsReader reader = detail::own_reader();
  const detail::ChosenSnapshot one = detail::choose_snapshot(paths, options, reader);
  FileSummary summary =
      detail::summarize_source(detail::name_of_parts(one.paths), one.options,
                               [&] { return detail::open_parts(one.paths, one.options); });
  detail::add_times(summary, paths, options, reader);
  return summary;
}

}  // namespace clabi
