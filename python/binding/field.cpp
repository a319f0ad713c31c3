#include "clabi/field.hpp"
#include "binding.hpp"
#include "clabi/io/read.hpp"
#include "clabi/io/seeds.hpp"

namespace clabi::python {
namespace {

/// Holds arrays of floats or doubles, indexed [x, y, z], for as long as a field views them. It
/// takes the buffer protocol, since nb::ndarray cannot stride through records.
class HeldArrays {
 public:
  /// None stands for zeros.
  ArrayView hold(nb::handle array) {
    if (array.is_none()) return {};
    const nb::object view = nb::steal(PyMemoryView_FromObject(array.ptr()));
    if (!view.is_valid()) throw nb::python_error();
    views_.push_back(shared(view));
    const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.ptr());
    const std::array strides{buffer.strides[0], buffer.strides[1], buffer.strides[2]};
    if (buffer.itemsize == sizeof(float)) return {static_cast<const float*>(buffer.buf), strides};
    return {static_cast<const double*>(buffer.buf), strides};
  }

 private:
  std::vector<std::shared_ptr<PyObject>> views_;
};

Centering centering_of(bool on_cells) { return on_cells ? Centering::cells : Centering::points; }

VectorField view_field(const Grid& grid, const nb::list& components, bool on_cells) {
  const auto held = std::make_shared<HeldArrays>();
  return VectorField::view(
      grid, {held->hold(components[0]), held->hold(components[1]), held->hold(components[2])},
      centering_of(on_cells), held);
}

VectorField with_view(const VectorField& field, const std::string& name, const nb::list& components,
                      bool on_cells) {
  const auto held = std::make_shared<HeldArrays>();
  std::vector<ArrayView> views;
  for (const nb::handle component : components) views.push_back(held->hold(component));
  return field.with_view(name, views, centering_of(on_cells), held);
}

nb::tuple read_file(const std::filesystem::path& path, const nb::dict& given) {
  return read_with(given, [&](const ReadOptions& options) { return read_field(path, options); });
}

nb::tuple read_seed_file(const std::filesystem::path& path, const Grid& grid,
                         const std::vector<std::string>& columns) {
  Messages messages;
  const ReadOptions options{.on_message = messages.hook(), .columns = columns};
  PointArray seeds = point_array([&] { return read_seeds(path, grid, options); });
  return nb::make_tuple(std::move(seeds), messages.list());
}

template <class... Arguments>
void bind_seeds(nb::module_& module, const char* name, std::vector<Point> (*make)(Arguments...)) {
  module.def(name, [make](Arguments... arguments) {
    return point_array([&] { return make(arguments...); });
  });
}

}  // namespace

nb::tuple read_with(const nb::dict& given,
                    const std::function<VectorField(const ReadOptions&)>& read) {
  Messages messages;
  ReadOptions options{.on_message = messages.hook()};
  take(given, "vectors", options.vectors);
  take(given, "arrays", options.arrays);
  take(given, "select", options.select);
  take(given, "axis_order", options.axis_order);
  take(given, "shape", options.shape);
  take(given, "dtype", options.dtype);
  take(given, "mask", options.mask);
  take(given, "origin", options.origin);
  take(given, "spacing", options.spacing);
  take(given, "vector_scale", options.vector_scale);
  take(given, "memory_limit", options.memory_limit);
  take(given, "columns", options.columns);
  take(given, "fill_value", options.fill_value);
  VectorField field = without_gil([&] { return read(options); });
  return nb::make_tuple(std::move(field), messages.list());
}

void bind_field(nb::module_& module) {
  nb::enum_<AxisOrder>(module, "AxisOrder")
      .value("xyz", AxisOrder::xyz)
      .value("zyx", AxisOrder::zyx);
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
      .def("grid", [](const VectorField& field) { return field.grid(); })
      .def("with_view", with_view);
  module.def("view_field", view_field);
  module.def("read_field", read_file);
  bind_seeds<const Grid&, const std::array<std::size_t, 3>&>(module, "lattice_seeds",
                                                             lattice_seeds);
  bind_seeds<const Grid&, std::size_t, std::uint64_t>(module, "random_seeds", random_seeds);
  bind_seeds(module, "line_seeds", line_seeds);
  bind_seeds(module, "plane_seeds", plane_seeds);
  bind_seeds<const Grid&, const Point&, double, std::size_t, std::uint64_t>(module, "sphere_seeds",
                                                                            sphere_seeds);
  module.def("read_seeds", read_seed_file);
}

}  // namespace clabi::python
