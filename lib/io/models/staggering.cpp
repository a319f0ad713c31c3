#include "io/models/staggering.hpp"

#include <algorithm>

#include "io/models/readers.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// SGRID writes "CELLS: NODES (padding: low)" for each index. A cell that pads the low end comes
/// before the first node.
std::optional<std::size_t> shift_by_sgrid(const VariableFile& file, const FaceAxis& faces) {
  const Variable* grid = file.find_from(*faces.component, faces.component->attributes.text("grid"));
  if (grid == nullptr) return std::nullopt;
  const std::string text = grid->attributes.text("face_dimensions");
  std::vector<std::string_view> words = split(text, " :()");
  std::erase(words, "");
  const auto cells = std::ranges::find(words, leaf_of(faces.cells.name));
  if (words.end() - cells < 4) return std::nullopt;
  return cells[3] == "low" || cells[3] == "both" ? 1 : 0;
}

/// ROMS closes a face that has land on either side, so its masks show how they were cropped.
std::optional<std::size_t> shift_by_masks(ModelSource& source, const FaceAxis& faces,
                                          const Sheet<double>& sea) {
  const Variable* mask = source.file().find(faces.axis == 0 ? "mask_u" : "mask_v");
  if (mask == nullptr || !source.slab_of(*mask, {faces.plane.i, faces.plane.j}))
    return std::nullopt;
  const Sheet<double> open = source.sheet_in(*mask, faces.plane);
  const std::size_t di = faces.axis == 0 ? 1 : 0;
  const std::size_t dj = 1 - di;
  std::array<bool, 2> fits{true, true};
  for (std::size_t j = dj; j < std::min(open.nj, sea.nj); ++j) {
    for (std::size_t i = di; i < std::min(open.ni, sea.ni); ++i) {
      const bool is_closed = marks_land(sea(i, j)) || marks_land(sea(i - di, j - dj));
      fits[0] = fits[0] && marks_land(open(i, j)) == is_closed;
      fits[1] = fits[1] && marks_land(open(i - di, j - dj)) == is_closed;
    }
  }
  return fits[0] == fits[1] ? std::nullopt : std::optional<std::size_t>(fits[1] ? 1 : 0);
}

}  // namespace

std::optional<std::size_t> declared_shift(ModelSource& source, const FaceAxis& faces,
                                          const std::optional<Sheet<double>>& sea) {
  const Dimension& across = faces.axis == 0 ? faces.plane.i : faces.plane.j;
  if (across.size == faces.cells.size + 1) return 0;
  if (across.size + 1 == faces.cells.size) return 1;
  if (across.size != faces.cells.size) return std::nullopt;
  if (const auto shift = sea ? shift_by_masks(source, faces, *sea) : std::nullopt) return shift;
  if (const Variable* own = own_variable(source.file(), across)) {
    for (const double comodo : own->attributes.numbers("c_grid_axis_shift"))
      return comodo > 0 ? 1 : 0;
  }
  if (is_from_nemo(source)) return 1;
  const std::string name = leaf_of(across.name);
  const bool is_roms = name == "xi_u" || name == "eta_v";
  if (!is_roms && !name.ends_with("_stag")) return shift_by_sgrid(source.file(), faces);
  source.say(warning("staggering_guessed",
                     "the file was cropped to as many faces as cells along {}, and both are taken "
                     "to have been cut at the same index; keep the faces' longitudes and latitudes "
                     "to settle that",
                     quote(name)));
  return is_roms ? 1 : 0;
}

bool is_from_nemo(const ModelSource& source) {
  const auto is_depthu = [](const Dimension& d) { return leaf_of(d.name) == "depthu"; };
  return std::ranges::any_of(source.u().dimensions, is_depthu) ||
         leaf_of(source.u().name) == "vozocrtx";
}

}  // namespace clabi::detail
