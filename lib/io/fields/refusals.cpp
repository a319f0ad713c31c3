#include "io/fields/refusals.hpp"

#include "io/bytes/input_file.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

constexpr std::string_view how_to_resample =
    "clabi does not read such a grid from this kind of file, so save it with Cartesian positions "
    "and vectors as .vts or .vtu, or resample it with ParaView's Resample To Image";

}  // namespace

Message unsupported_dataset(std::string_view kind) {
  return failure("unsupported_dataset",
                 "the dataset is {}, which clabi does not read in this format; open it in "
                 "ParaView, and save it as .vtu or .vtm",
                 quote(kind));
}

Message curvilinear_grid(std::string_view evidence) {
  return failure("curvilinear_grid", "the grid is curvilinear: {}; {}", evidence, how_to_resample);
}

Message unstructured_grid(std::string_view evidence) {
  return failure("unstructured_grid", "the grid is unstructured: {}; {}", evidence,
                 how_to_resample);
}

Message staggered_components(std::string_view evidence) {
  return failure("staggered_components",
                 "the components are staggered, but not as on a C-grid with a list of coordinates "
                 "for each axis: {}; average each onto the cells' centres, as "
                 "(u[..., 1:] + u[..., :-1]) / 2 does for u, and save them on that one grid",
                 evidence);
}

}  // namespace clabi::detail
