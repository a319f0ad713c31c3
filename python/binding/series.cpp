// Series of snapshots, traces through a running simulation, and fields of Lyapunov exponents.

#include <nanobind/stl/string_view.h>

#include "call.hpp"
#include "clabi/io/picture.hpp"
#include "clabi/io/seeds.hpp"
#include "clabi/io/write.hpp"
#include "clabi/trace/live_trace.hpp"
#include "field/series/series_data.hpp"
#include "field/storage.hpp"
#include "io/series/time_units.hpp"

namespace clabi::python {
namespace {

using detail::time_axis_of;

FieldSeries make_series(const std::vector<double>& times, const std::string& unit,
                        const nb::callable& load) {
  const auto in_python = [held = shared(load)](std::size_t index) {
    return detail::with_own_values(
        with_gil([&] { return nb::cast<VectorField>(nb::handle(held.get())(index)); }));
  };
  return without_gil([&] {
    return detail::FieldAccess::make(std::make_shared<detail::SeriesData>(
        detail::TimeAxis{times, unit}, detail::SnapshotSource{in_python}));
  });
}

/// The trace's thread may need the GIL until it has ended.
class HeldLiveTrace {
 public:
  HeldLiveTrace(const Device& device, const Seeds& seeds, const nb::dict& given,
                std::optional<std::size_t> memory)
      : call_(given),
        trace_(std::make_unique<LiveTrace>(device, points_in(seeds), call_.options(),
                                           DeviceLimits{memory})) {}
  ~HeldLiveTrace() { cancel(); }

  void push(double time, const VectorField& snapshot) {
    call_.advance([&] { trace().push(time, snapshot); });
  }
  nb::tuple finish() {
    return call_.run([&](const TraceOptions& /*options*/) { return trace().finish(); });
  }
  void cancel() {
    without_gil([&] { trace_.reset(); });
  }

 private:
  LiveTrace& trace() {
    if (!trace_) throw Cancelled("the trace was cancelled");
    return *trace_;
  }

  Call call_;
  std::unique_ptr<LiveTrace> trace_;
};

auto exponents_of(nb::pointer_and_handle<FtleField> field) {
  const auto [nx, ny, nz] = field.p->grid.shape;
  return nb::ndarray<nb::numpy, const float>(field.p->values.data(), {nz, ny, nx}, field.h);
}

void bind_ftle(nb::module_& module) {
  nb::class_<FtleField>(module, "Ftle")
      .def_ro("grid", &FtleField::grid)
      .def_ro("lost", &FtleField::lost)
      .def("values", exponents_of)
      .def(
          "write",
          [](const FtleField& field, const std::filesystem::path& path) {
            write_ftle(path, field);
          },
          WithoutGil())
      .def("write_picture", [](const FtleField& exponents, const std::filesystem::path& path,
                               const VectorField& field, const nb::dict& given) {
        PictureOptions options = picture_options(given);
        options.field = field;
        without_gil([&] { write_ftle_picture(path, exponents, options); });
      });
}

}  // namespace

void bind_series(nb::module_& module) {
  nb::class_<FieldSeries>(module, "Series")
      .def("times", [](const FieldSeries& series) { return time_axis_of(series).times; })
      .def("unit", [](const FieldSeries& series) { return text(time_axis_of(series).unit); })
      .def("scale", [](const FieldSeries& series) { return time_axis_of(series).scale; })
      .def("head", [](const FieldSeries& series) { return detail::FieldAccess::first(series); })
      .def("snapshot", &FieldSeries::snapshot, WithoutGil())
      .def(
          "slice",
          [](const FieldSeries& series, const Point& point, const Point& normal) {
            return series.slice({point, normal});
          },
          WithoutGil())
      .def("parse_time", [](const FieldSeries& series, std::string_view date) {
        return parse_time(date, series);
      });
  module.def("make_series", make_series);
  module.def("seconds_in", detail::seconds_in);
  module.def(
      "read_release_times",
      [](const std::filesystem::path& path) { return read_release_times(path); }, WithoutGil());
  nb::class_<HeldLiveTrace>(module, "LiveTrace")
      .def(nb::init<const Device&, const Seeds&, const nb::dict&, std::optional<std::size_t>>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("push", &HeldLiveTrace::push)
      .def("finish", &HeldLiveTrace::finish)
      .def("cancel", &HeldLiveTrace::cancel);
  bind_ftle(module);
}

}  // namespace clabi::python
