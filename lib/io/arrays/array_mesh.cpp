#include "io/arrays/array_mesh.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "io/meshes/curvilinear_fit.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// The sizes of the array's indices that have one of the `wanted` letters.
std::vector<std::size_t> sizes_along(const StoredArray& array, std::string_view letters,
                                     std::string_view wanted) {
  std::vector<std::size_t> sizes;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (contains(wanted, letters.substr(i, 1))) sizes.push_back(array.shape[i]);
  }
  return sizes;
}

AxisArrays coordinates_at(const CoordinateArrays& coordinates, const StoredArray& values,
                          std::string letters, std::size_t time) {
  const std::size_t times = contains(letters, "t") ? values.shape[letters.find('t')] : 0;
  std::erase(letters, 'c');
  const std::size_t index = letters.find('t');
  AxisArrays arrays;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::optional<StoredArray>& array = coordinates[axis];
    if (!array) continue;
    const bool moves = times > 0 && array->rank() == letters.size() && array->shape[index] == times;
    arrays[axis] = as_coordinates(moves ? array->slice(index, time) : *array);
  }
  return arrays;
}

}  // namespace

IndexRoles find_mesh_roles(const StoredArray& array, const CoordinateArrays& coordinates,
                           const RoleEvidence& evidence) {
  std::vector<std::string> fitting;
  for (std::string letters : index_patterns(evidence)) {
    const std::size_t rank = array.rank() + 1 - letters.size();
    if (rank != 2 && rank != 3) continue;
    letters.replace(letters.find('*'), 1, rank == 3 ? "zyx" : "yx");
    const std::size_t components = evidence.has_components ? array.shape[letters.find('c')] : 3;
    if ((components == 2 || components == 3) &&
        fits_curvilinear(coordinates_at(coordinates, array, letters, 0),
                         sizes_along(array, letters, "xyz"))) {
      fitting.push_back(letters);
    }
  }
  if (fitting.empty()) {
    std::vector<std::string> given;
    for (const auto& coordinate : coordinates) {
      if (coordinate) given.push_back(described(*coordinate));
    }
    throw InputError(failure("shape_mismatch",
                             "{} does not fit the curvilinear coordinates {}; give the values "
                             "their shape, or one less along each index for values on cells",
                             described(array), fmt::to_string(fmt::join(given, ", "))));
  }
  IndexRoles roles{fitting.front()};
  if (fitting.size() > 1 && contains(fitting[1], "t") == contains(fitting[0], "t")) {
    roles.doubt = warning("axis_order_guessed",
                          "the indices of {} are assumed to be {}; if they are not, save the "
                          "components apart, for one time",
                          described(array), spelled_roles(roles.letters));
  }
  return roles;
}

Centering set_array_mesh(FieldSource& source, const StoredArray& array, const std::string& letters,
                         const CoordinateArrays& coordinates, std::size_t time,
                         std::optional<AxisOrder> order) {
  return set_curvilinear_mesh(source, coordinates_at(coordinates, array, letters, time),
                              sizes_along(array, letters, "xyz"), order);
}

}  // namespace clabi::detail
