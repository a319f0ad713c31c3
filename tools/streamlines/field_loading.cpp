#include "streamlines/field_loading.hpp"

#include <algorithm>

#include "clabi/error.hpp"
#include "common/examples.hpp"
#include "common/stopwatch.hpp"
#include "field/mesh/mesh_data.hpp"
#include "field/storage.hpp"
#include "io/fields/choose_vectors.hpp"
#include "io/formats.hpp"
#include "streamlines/flags/trace_flags.hpp"
#include "streamlines/solver_files.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

/// An array that the file lacks may be a misspelt attribute.
Message with_attribute_names(const Message& error, const ReadOptions& options) {
  if (error.code != "no_such_array" || options.arrays.empty()) return error;
  return detail::phrase(
      "{}\n{} and {} take the file's arrays, and time, arc_length, speed, velocity and vorticity",
      error, Option{"attributes"}, Option{"color_by"});
}

/// Splits the lists of attributes again, keeping together the pieces that name an array of the
/// file. Returns whether there were any such.
bool rejoin_attributes(Arguments& a) {
  const auto has_comma = [](const std::string& list) { return detail::contains(list, ","); };
  if (std::ranges::none_of(a.attribute_lists, has_comma)) return false;
  ReadOptions silent = a.reading;
  silent.on_message = nullptr;
  std::unique_ptr<detail::FieldSource> source;
  with_readable_files(a.fields, silent, [&](const auto& paths, const ReadOptions& options) {
    const detail::FileHead head(paths.back());
    source =
        detail::input_format(head, detail::FormatUse::field, options).open_field(head, options);
  });
  bool has_joined = false;
  a.tracing.attributes.clear();
  for (const std::string& list : a.attribute_lists) {
    const std::vector<std::string_view> pieces = detail::split(list, ",");
    for (std::size_t first = 0, end = 0; first < pieces.size(); first = end) {
      const auto name = [&] {
        return std::string(pieces[first].data(), pieces[end - 1].data() + pieces[end - 1].size());
      };
      end = pieces.size();
      while (end > first + 1 && !detail::has_array(*source, name())) --end;
      has_joined = has_joined || end > first + 1;
      add_attribute(a.tracing, name());
    }
  }
  settle_attributes(a);
  return has_joined;
}

/// Lines on all the levels of a globe would hide each other, though none leaves its own.
std::optional<Plane> plane_for(const Arguments& a, const VectorField& field) {
  const bool has_levels = field.coordinates() == Coordinates::lonlat && field.mesh() == nullptr &&
                          field.grid().shape[2] > 1 &&
                          detail::FieldAccess::data(field).lacks_component;
  if (a.slice || a.picture.empty() || !a.seeds.sources.empty() || !has_levels) return a.slice;
  const Plane level{field.grid().position({})};
  detail::tell(a.reading, detail::note("level_drawn",
                                       "with no vertical velocity, only the first level is drawn, "
                                       "at {:g}; {} chooses another",
                                       level.point[2], Option{"select"}));
  return level;
}

/// Gives the first snapshot, which knows the series.
VectorField load_series(const Arguments& a) {
  const FieldSeries series =
      a.example.empty() ? read_series_of_files(a.fields, a.reading) : example_series(a.example);
  if (series.size() == 1) {
    detail::tell(a.reading, detail::warning("one_snapshot",
                                            "there is only one snapshot, so the flow is taken to "
                                            "be the same at all times"));
  }
  const std::optional<Plane> plane = plane_for(a, series.snapshot(0));
  return detail::FieldAccess::first(plane ? series.slice(*plane) : series);
}

}  // namespace

void with_whole_names(Arguments& a, const std::function<void()>& work) {
  try {
    work();
    return;
  } catch (const InputError& error) {
    if (error.message().code != "no_such_array" || a.fields.empty() || !rejoin_attributes(a)) throw;
  }
  work();
}

double link_cells(const VectorField& field, Console& console) {
  if (field.mesh() == nullptr) return 0;
  console.begin("linking the cells");
  Stopwatch watch;
  detail::MeshData::of(*field.mesh()).table();
  return watch.lap();
}

VectorField load_field(const Arguments& a) {
  try {
    if (!a.example.empty() && !a.reading.arrays.empty()) {
      throw InputError(detail::failure("no_such_array", "the example has no array '{}'",
                                       a.reading.arrays.front()));
    }
    if (a.time.is_unsteady()) return load_series(a);
    const VectorField field =
        a.example.empty() ? read_files(a.fields, a.reading) : example_field(a.example);
    const std::optional<Plane> plane = plane_for(a, field);
    return plane ? field.slice(*plane) : field;
  } catch (const InputError& error) {
    throw InputError(with_attribute_names(error.message(), a.reading));
  }
}

}  // namespace clabi::tools
