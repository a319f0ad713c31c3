// Fields and series from files. Python is asked first, since only it can run VTK's readers.

#include "binding.hpp"
#include "io/series/read_series.hpp"

namespace clabi::python {
namespace {

using detail::Paths;

/// `solvers` is a clabi._files.SolverFiles, whose methods give None for the library's own formats.
detail::PartsReader reader_with(nb::handle solvers) {
  const detail::PartsReader own = detail::own_reader();
  const std::shared_ptr<PyObject> held = shared(solvers);
  const auto times = [own, held](const Paths& paths, const ReadOptions& options) {
    const auto values = with_gil([&] {
      return nb::cast<std::optional<std::vector<double>>>(
          nb::handle(held.get()).attr("times")(paths));
    });
    if (!values) return own.times(paths, options);
    return detail::SourceTimes{values->size() > 1 ? "time" : "",
                               std::max<std::size_t>(values->size(), 1), *values};
  };
  const auto field = [own, held](const Paths& paths, const ReadOptions& options) {
    const bool is_heard = options.on_message != nullptr;
    const auto read = with_gil([&] {
      return nb::cast<std::optional<VectorField>>(
          nb::handle(held.get()).attr("field")(paths, options.select, is_heard));
    });
    return read ? *read : own.field(paths, options);
  };
  return {times, field};
}

nb::tuple read_files(const Paths& paths, const nb::dict& given, nb::handle solvers) {
  const detail::PartsReader reader = reader_with(solvers);
  return read_with(given, [&](const ReadOptions& options) {
    const detail::ChosenSnapshot one = detail::choose_snapshot(paths, options, reader);
    return reader.field(one.paths, one.options);
  });
}

nb::tuple read_snapshots(const Paths& paths, const nb::dict& given, nb::handle solvers) {
  const detail::PartsReader reader = reader_with(solvers);
  return read_with(given, [&](const ReadOptions& options) {
    return detail::read_series(paths, options, reader);
  });
}

}  // namespace

ReadOptions read_options(const nb::dict& given) {
  ReadOptions options;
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
  take(given, "coordinates", options.coordinates);
  take(given, "radius", options.radius);
  take(given, "series", options.series);
  take(given, "times", options.times);
  return options;
}

void bind_files(nb::module_& module) {
  module.def("read_parts", read_files);
  module.def("read_series", read_snapshots);
}

}  // namespace clabi::python
