#include "call.hpp"
#include "clabi/trace.hpp"
#include "support/message.hpp"
#include "trace/overview.hpp"

namespace clabi::python {
namespace {

/// A tracer waits for its device and threads as it ends, and they may need the GIL to let go of
/// the field's arrays.
struct HeldTracer {
  HeldTracer(const std::vector<Device>& devices, const VectorField& field, const nb::dict& given) {
    DeviceLimits limits;
    take(given, "memory", limits.memory);
    tracer = without_gil([&] { return std::make_unique<Tracer>(devices, field, limits); });
  }
  ~HeldTracer() {
    without_gil([&] { tracer.reset(); });
  }
  std::unique_ptr<Tracer> tracer;
};

nb::tuple trace_seeds(HeldTracer& held, const Seeds& seeds, const nb::dict& given) {
  std::optional<double> spacing;
  take(given, "evenly_spaced", spacing);
  return Call(given).run([&](const TraceOptions& options) {
    return spacing ? trace_evenly(*held.tracer, *spacing, points_in(seeds), options)
                   : held.tracer->trace(points_in(seeds), options);
  });
}

nb::tuple trace_without_seeds(HeldTracer& held, const nb::dict& given) {
  return Call(given).run(
      [&](const TraceOptions& options) { return trace_overview(*held.tracer, options); });
}

/// Gives the default seeds of pathlines that start in this field, and the note about them.
nb::tuple pathline_seeds(const VectorField& field, const nb::dict& given) {
  return Call(given).run([&](const TraceOptions& options) {
    auto seeds = detail::default_seeds(field, options, detail::SeedPurpose::pathlines);
    detail::tell(options, seeds.note);
    return std::move(seeds.points);
  });
}

nb::tuple explain_seed(HeldTracer& held, const Seeds& seeds, const nb::dict& given) {
  return Call(given).run([&](const TraceOptions& options) {
    return held.tracer->explain(points_in(seeds).front(), options);
  });
}

FloatArray sample_at(HeldTracer& held, const Seeds& points, const std::string& name,
                     const nb::dict& given) {
  std::optional<double> time;
  take(given, "time", time);
  return float_array([&] { return held.tracer->sample(points_in(points), name, time); });
}

nb::tuple trace_lattice(HeldTracer& held, const std::array<std::size_t, 3>& counts,
                        const nb::dict& given) {
  return Call(given).run(
      [&](const TraceOptions& options) { return trace_ftle(*held.tracer, counts, options); });
}

void bind_enums(nb::module_& module) {
  nb::enum_<Direction>(module, "Direction")
      .value("forward", Direction::forward)
      .value("backward", Direction::backward)
      .value("both", Direction::both);
  nb::enum_<Integrator>(module, "Integrator")
      .value("euler", Integrator::euler)
      .value("rk2", Integrator::rk2)
      .value("rk4", Integrator::rk4)
      .value("rk45", Integrator::rk45);
  nb::enum_<Periodic>(module, "Periodic")
      .value("no", Periodic::no)
      .value("detect", Periodic::detect)
      .value("repeated", Periodic::repeated)
      .value("distinct", Periodic::distinct);
}

nb::tuple describe(const Device& device) {
  const DeviceInfo& info = device.info();
  const std::array types{"cpu", "gpu", "other"};
  return nb::make_tuple(text(info.name), text(info.platform), text(info.driver_version),
                        types[static_cast<std::size_t>(info.type)], info.memory);
}

}  // namespace

void bind_tracer(nb::module_& module) {
  bind_enums(module);
  nb::class_<Device>(module, "Device")
      .def("describe", describe)
      .def("id",
           [](const Device& device) { return reinterpret_cast<std::uintptr_t>(device.id()); });
  module.def("pathline_seeds", pathline_seeds);
  module.def("all_devices", Device::all, WithoutGil());
  module.def(
      "matching_devices", [](const std::string& selector) { return Device::matching(selector); },
      WithoutGil());
  nb::class_<HeldTracer>(module, "Tracer")
      .def(nb::init<const std::vector<Device>&, const VectorField&, const nb::dict&>())
      .def(
          "set_field",
          [](HeldTracer& held, const VectorField& field) { held.tracer->set_field(field); },
          WithoutGil())
      .def(
          "devices", [](HeldTracer& held) { return held.tracer->devices(); }, WithoutGil())
      .def("trace", trace_seeds)
      .def("sample", sample_at)
      .def("overview", trace_without_seeds)
      .def("ftle", trace_lattice)
      .def("explain", explain_seed);
}

}  // namespace clabi::python
