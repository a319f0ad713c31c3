// Meshes from Python's blocks, and the readers' rules applied to what VTK has read.

#include "binding.hpp"
#include "field/mesh/mesh_data.hpp"
#include "io/fields/read_source.hpp"
#include "io/meshes/join_blocks.hpp"

namespace clabi::python {
namespace {

/// From a clabi._block.Block.
MeshBlock block_from(nb::handle given) {
  const auto held = std::make_shared<HeldArrays>();
  MeshBlock block{Grid{}, held->indices(given.attr("hidden")), held};
  PointsView points;
  std::size_t axis = 0;
  for (const nb::handle coordinate : given.attr("points")) {
    points.count = nb::cast<std::size_t>(coordinate.attr("size"));
    points.coordinates.at(axis++) = held->numbers(coordinate);
  }
  const nb::object layout = given.attr("layout");
  if (nb::isinstance<Grid>(layout)) {
    block.grid = nb::cast<Grid>(layout);
  } else if (nb::hasattr(layout, "connectivity")) {
    block.grid = UnstructuredGrid{points, held->indices(layout.attr("types")),
                                  held->indices(layout.attr("offsets")),
                                  held->indices(layout.attr("connectivity"))};
  } else {
    block.grid = CurvilinearGrid{nb::cast<std::array<std::size_t, 3>>(layout), points};
  }
  return block;
}

Mesh view_mesh(const nb::list& given) {
  std::vector<MeshBlock> blocks;
  for (const nb::handle block : given) blocks.push_back(block_from(block));
  return without_gil([&] { return Mesh::view(std::move(blocks)); });
}

/// One block, with arrays whose numbers a Python function gives.
class PythonBlock : public detail::FieldSource {
 public:
  /// From a clabi._files.Part.
  explicit PythonBlock(nb::handle part) : read_(shared(part.attr("read"))) {
    blocks.push_back(block_from(part.attr("block")));
    for (const nb::handle array : part.attr("arrays")) {
      arrays.push_back({nb::cast<std::string>(array[0]), nb::cast<std::size_t>(array[1]),
                        nb::cast<bool>(array[2]) ? Centering::cells : Centering::points});
    }
  }

  void read(std::size_t array, const detail::NumberSink& sink) override {
    using Numbers = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
    const nb::gil_scoped_acquire gil;
    const auto numbers = nb::cast<Numbers>(nb::handle(read_.get())(array));
    sink(0, {numbers.data(), numbers.size()});
  }

 private:
  std::shared_ptr<PyObject> read_;
};

nb::tuple read_blocks(const std::filesystem::path& title, const nb::list& given,
                      const nb::dict& keywords) {
  std::vector<detail::SourcePart> parts;
  for (const nb::handle part : given)
    parts.push_back(
        {nb::cast<std::string>(part.attr("name")), std::make_unique<PythonBlock>(part)});
  return read_with(keywords, [&](const ReadOptions& options) {
    return detail::read_source(title, options,
                               [&] { return detail::join_blocks(std::move(parts), options); });
  });
}

}  // namespace

void bind_mesh(nb::module_& module) {
  nb::class_<Mesh>(module, "Mesh")
      .def("point_count", &Mesh::point_count)
      .def("cell_count", &Mesh::cell_count)
      .def("dimension", &Mesh::dimension)
      .def("shape", [](const Mesh& mesh) { return detail::sample_shape(mesh, Centering::points); })
      .def("bounds", [](const Mesh& mesh) {
        const Box box = mesh.bounds();
        return std::array{box.min, box.max};
      });
  module.def("view_mesh", view_mesh);
  module.def("read_blocks", read_blocks);
}

}  // namespace clabi::python
