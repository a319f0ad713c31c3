#include "io/models/models.hpp"

#include <algorithm>

#include "io/fields/udunits.hpp"
#include "io/fields/vector_candidates.hpp"
#include "io/models/frames.hpp"
#include "io/models/readers.hpp"
#include "io/models/staggering.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

bool holds_speeds(const Variable& variable) { return is_unit_like(unit_of(&variable), "m/s"); }

/// A C-grid's own arrays, such as mask_u and mask_v, are named like components too.
std::optional<GridVectors> likeliest_speeds(const VariableFile& file) {
  struct Speeds : FieldSource {
    void read(std::size_t /*array*/, const NumberSink& /*sink*/) override {}
  } speeds;
  speeds.grid.shape = {2, 2, 2};
  for (const Variable& variable : file.variables) {
    if (holds_speeds(variable)) speeds.arrays.push_back({variable.name, 1});
  }
  const auto sets = vector_candidates(speeds);
  if (sets.empty()) return std::nullopt;
  return GridVectors{
      {file.find(speeds.arrays[sets[0][0]].name), file.find(speeds.arrays[sets[0][1]].name)}};
}

/// NEMO's mesh_mask has the places of the faces, also over land, where its output may not.
std::optional<Places> places_in_mesh_mask(ModelSource& source, const Variable& component,
                                          const std::string& letter) {
  const VariableFile& file = source.file();
  const Variable* lon = file.find("glam" + letter);
  const Variable* lat = file.find("gphi" + letter);
  const std::optional<ModelPlane> plane = plane_of(file, component);
  const bool follows_grid = frame_of(file, source.u()) != ComponentFrame::compass;
  if (lon == nullptr || lat == nullptr || !plane || !(follows_grid || is_from_nemo(source)))
    return std::nullopt;
  const std::vector<Dimension> kept{plane->i, plane->j};
  const auto lies_there = [&](const Dimension& d) {
    return std::ranges::any_of(lon->dimensions, [&](const auto& own) { return is_same(own, d); });
  };
  return std::ranges::all_of(kept, lies_there) ? std::optional(Places{lon, lat, *plane})
                                               : std::nullopt;
}

bool read_lattice(ModelSource& source, const ReadOptions& options) {
  if (source.vectors().component_dimension || options.origin || options.spacing ||
      options.coordinates.value_or(Coordinates::lonlat) != Coordinates::lonlat) {
    return false;
  }
  std::optional<Places> of_u = places_in_mesh_mask(source, source.u(), "u");
  std::optional<Places> of_v = places_in_mesh_mask(source, source.v(), "v");
  if (!of_u) of_u = places_of(source, source.u());
  if (!of_v) of_v = places_of(source, source.v());
  const std::optional<ModelPlane> plane = of_u ? of_u->plane : plane_of(source.file(), source.u());
  const bool share_places = of_u && of_v && of_u->lon == of_v->lon && of_u->lat == of_v->lat;
  if (!plane || (of_u ? share_places && of_u->are_lists : all_places(source.file()).empty()))
    return false;
  // A C-grid with lists of coordinates can be a volume, which the reader of staggered grids takes.
  if (of_u && of_u->are_lists && options.vectors.size() == 3) return false;
  source.choose_slice({plane->i, plane->j}, options);
  if ((!share_places || is_from_nemo(source)) && read_c_grid(source, of_u, of_v, options))
    return true;
  if (!of_u || !read_collocated(source, *of_u, options)) return false;
  if (!share_places && of_v && !are_same_places(source, *of_u, *of_v)) {
    source.say(warning("staggered_components",
                       "{} and {} lie at different points, but not as on a C-grid, and both are "
                       "traced at those of the first; average each onto the cells' centres",
                       quote(source.u().name), quote(source.v().name)));
  }
  return true;
}

}  // namespace

bool is_sea_mask(const Variable& variable) {
  // Those of ROMS, NEMO, MITgcm and MOM6.
  const std::string name = lower_case(leaf_of(variable.name));
  return name == "mask_rho" || name == "tmask" || name == "maskc" || name == "hfacc" ||
         name == "wet";
}

std::optional<GridVectors> find_model_vectors(const VariableFile& file,
                                              const ReadOptions& options) {
  // These names of NEMO's differ in more than the letter of a component.
  const Variable* u = file.find("vozocrtx");
  const Variable* v = file.find("vomecrty");
  if (options.vectors.empty() && u != nullptr && v != nullptr) return GridVectors{{u, v}};
  try {
    GridVectors vectors = find_components(file, options.vectors);
    const auto& all = vectors.variables;
    if (options.vectors.empty() && leaf_of(all[0]->name).size() > 1 && !holds_speeds(*all[0])) {
      if (auto speeds = likeliest_speeds(file)) return speeds;
    }
    if (all.size() > 1 ? all[0] != all[1] : vectors.component_dimension.has_value()) return vectors;
  } catch (const InputError&) {
    // The reader of plain grids tells the user why.
    return std::nullopt;
  }
  return std::nullopt;
}

std::unique_ptr<FieldSource> open_model(std::unique_ptr<VariableFile>& file,
                                        const ReadOptions& options) {
  const std::optional<GridVectors> vectors =
      file->is_netcdf ? find_model_vectors(*file, options) : std::nullopt;
  if (!vectors || product_of(vectors->variables[0]->shape()) == 0) return nullptr;
  auto source = std::make_unique<ModelSource>(*file, *vectors, options);
  if (!read_polygons(*source, options) && !read_lattice(*source, options)) return nullptr;
  source->finish(std::move(file), options);
  return source;
}

}  // namespace clabi::detail
