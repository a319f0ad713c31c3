// The library's rules for coordinates, so that arrays in memory get the grid that a file would.

#include "field/coordinates.hpp"

#include "binding.hpp"
#include "field/axes.hpp"

namespace clabi::python {
namespace {

/// The index along which a NumPy mesh varies, and its values there. None if it is curvilinear.
nb::object line_of_mesh(const std::string& name, nb::handle mesh) {
  detail::CoordinateArray array{
      {name}, nb::cast<std::vector<std::size_t>>(mesh.attr("shape")), {}, {}};
  for (std::size_t index = array.shape.size(); index-- > 0;) array.storage_order.push_back(index);
  // A mesh may be a broadcast view far larger than its memory, so it is copied a slice at a time.
  array.read = [&](const detail::NumberSink& sink) {
    std::size_t first = 0;
    for (const nb::handle slice : mesh) {
      const auto numbers = nb::cast<nb::ndarray<const double>>(slice.attr("astype")("f8", "C"));
      sink(first, {numbers.data(), numbers.size()});
      first += numbers.size();
    }
  };
  const detail::GridFit fit = detail::classify_coordinates({&array, 1});
  if (fit.kind == detail::GridKind::curvilinear) return nb::none();
  return nb::make_tuple(fit.lines.front().index, fit.lines.front().values);
}

}  // namespace

void bind_coordinates(nb::module_& module) {
  module.def("line_of_mesh", line_of_mesh);
  module.def("set_axis", detail::set_axis);
}

}  // namespace clabi::python
