#include "clabi/field.hpp"
#include "binding.hpp"
#include "clabi/io/read.hpp"
#include "clabi/io/seeds.hpp"
#include "field/curved/coordinate_systems.hpp"
#include "field/series/series_data.hpp"
#include "field/storage.hpp"

namespace clabi::python {
namespace {

using detail::FieldAccess;

Centering centering_of(bool on_cells) { return on_cells ? Centering::cells : Centering::points; }

template <class Support>
VectorField view_field(const Support& support, const nb::list& components, bool on_cells) {
  const auto held = std::make_shared<HeldArrays>();
  std::array<ArrayView, 3> views;
  for (std::size_t axis = 0; axis < 3; ++axis) views[axis] = held->numbers(components[axis]);
  return VectorField::view(support, views, centering_of(on_cells), held);
}

VectorField with_view(const VectorField& field, const std::string& name, const nb::list& components,
                      bool on_cells) {
  const auto held = std::make_shared<HeldArrays>();
  std::vector<ArrayView> views;
  for (const nb::handle component : components) views.push_back(held->numbers(component));
  return field.with_view(name, views, centering_of(on_cells), held);
}

/// Gives the field the other one's arrays, in place of its own.
VectorField with_arrays_of(VectorField field, const VectorField& other) {
  FieldAccess::share_arrays(field, other);
  return field;
}

/// Moves a field that was read onto an equal mesh, which may have built its neighbours already.
VectorField on_mesh_of(const VectorField& field, const VectorField& other) {
  if (field.mesh() == nullptr || other.mesh() == nullptr || field.shape() != other.shape())
    return field;
  const detail::ScaledFloats& own = FieldAccess::data(field).components;
  const auto numbers = own.values.span().first(own.values.size() - detail::FieldData::padding);
  detail::ScaledFloats copy{detail::HostArray<float>(numbers.size()), own.unit};
  std::ranges::copy(numbers, copy.values.span().begin());
  return with_arrays_of(FieldAccess::make(*other.mesh(), field.centering(), std::move(copy)),
                        field);
}

/// Gives each array's name, its number of components, and whether it is on cells.
nb::list list_arrays(const VectorField& field) {
  nb::list all;
  for (const ArrayInfo& info : field.arrays())
    all.append(
        nb::make_tuple(text(info.name), info.components, info.centering == Centering::cells));
  return all;
}

using Faces = nb::ndarray<const float, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

std::span<const float> floats_in(const Faces& faces) { return {faces.data(), faces.size()}; }

nb::tuple read_seed_file(const std::filesystem::path& path, const VectorField& field,
                         const std::vector<std::string>& columns) {
  Messages messages;
  const ReadOptions options{.on_message = messages.hook(), .columns = columns};
  PointArray seeds = point_array([&] { return read_seeds(path, field, options); });
  return nb::make_tuple(std::move(seeds), messages.list());
}

template <class... Arguments>
void bind_seeds(nb::module_& module, const char* name, std::vector<Point> (*make)(Arguments...)) {
  module.def(name, [make](Arguments... arguments) {
    return point_array([&] { return make(arguments...); });
  });
}

}  // namespace

void bind_field(nb::module_& module) {
  nb::enum_<AxisOrder>(module, "AxisOrder")
      .value("xyz", AxisOrder::xyz)
      .value("zyx", AxisOrder::zyx);
  nb::enum_<Coordinates>(module, "Coordinates")
      .value("cartesian", Coordinates::cartesian)
      .value("lonlat", Coordinates::lonlat)
      .value("spherical", Coordinates::spherical)
      .value("cylindrical", Coordinates::cylindrical);
  module.attr("earth_radius") = earth_radius;
  nb::class_<Grid>(module, "Grid")
      .def(nb::init<>())
      .def_rw("shape", &Grid::shape)
      .def_rw("origin", &Grid::origin)
      .def_rw("spacing", &Grid::spacing)
      .def_rw("direction", &Grid::direction)
      .def_rw("coordinates", &Grid::coordinates)
      .def("bounds", [](const Grid& grid) {
        const Box box = grid.bounds();
        return std::array{box.min, box.max};
      });
  nb::class_<VectorField>(module, "Field")
      .def("support",
           [](const VectorField& field) {
             return field.mesh() != nullptr ? nb::cast(Mesh(*field.mesh()))
                                            : nb::cast(Grid(field.grid()));
           })
      .def("on_cells",
           [](const VectorField& field) { return field.centering() == Centering::cells; })
      .def("seconds", [](const VectorField& field) { return FieldAccess::data(field).seconds; })
      .def("slice",
           [](const VectorField& field, const Point& point, const Point& normal) {
             return field.slice({point, normal});
           })
      .def("coordinates", &VectorField::coordinates)
      .def("bounds",
           [](const VectorField& field) {
             const Box box = field.bounds();
             return std::array{box.min, box.max};
           })
      .def("parse_length", [](const VectorField& field,
                              const std::string& length) { return parse_length(length, field); })
      .def("still", detail::still_like)
      .def("in_coordinates", detail::in_si_coordinates)
      .def("is_staggered",
           [](const VectorField& field) { return FieldAccess::data(field).is_staggered; })
      .def("shape",
           [](const VectorField& field, bool on_cells) {
             return detail::sample_shape(FieldAccess::data(field), centering_of(on_cells));
           })
      .def("positions",
           [](const VectorField& field, bool on_cells) {
             return point_array([&] { return field.positions(centering_of(on_cells)); });
           })
      .def("vectors",
           [](const VectorField& field) { return point_array([&] { return field.vectors(); }); })
      .def("arrays", list_arrays)
      .def("array",
           [](const VectorField& field, const std::string& name) {
             return float_array([&] { return field.array(name); });
           })
      .def("with_view", with_view)
      .def("with_arrays_of", with_arrays_of)
      .def("on_mesh_of", on_mesh_of);
  module.def("view_field", view_field<Grid>);
  module.def("view_field", view_field<Mesh>);
  module.def("staggered", [](const Grid& grid, const Faces& u, const Faces& v, const Faces& w) {
    return VectorField::staggered(grid, floats_in(u), floats_in(v), floats_in(w));
  });
  module.def("staggered", [](const Mesh& mesh, const Faces& u, const Faces& v, const Faces&) {
    return VectorField::staggered(mesh, floats_in(u), floats_in(v));
  });
  bind_seeds(module, "lattice_seeds", &lattice_seeds<VectorField>);
  bind_seeds(module, "random_seeds", &random_seeds<VectorField>);
  bind_seeds(module, "line_seeds", line_seeds);
  bind_seeds(module, "plane_seeds", plane_seeds);
  bind_seeds(module, "sphere_seeds", &sphere_seeds<VectorField>);
  module.def("read_seeds", read_seed_file);
}

}  // namespace clabi::python
