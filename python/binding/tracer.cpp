#include <chrono>

#include "binding.hpp"
#include "clabi/error.hpp"
#include "clabi/trace.hpp"

namespace clabi::python {
namespace {

using Seeds = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;

/// The options of one trace. What Python raises in a hook, Ctrl-C included, cancels the trace in
/// good order and is raised again afterwards.
class Call {
 public:
  explicit Call(const nb::dict& given) {
    take(given, "direction", options_.direction);
    take(given, "integrator", options_.integrator);
    take(given, "tolerance", options_.tolerance);
    take(given, "min_step", options_.min_step);
    take(given, "max_step", options_.max_step);
    take(given, "step", options_.step);
    take(given, "time_step", options_.time_step);
    take(given, "max_length", options_.max_length);
    take(given, "max_steps", options_.max_steps);
    take(given, "min_speed", options_.min_speed);
    take(given, "periodic", options_.periodic);
    take(given, "stop_at_loops", options_.stop_at_loops);
    take(given, "attributes", options_.attributes);
    take(given, "ends_only", options_.ends_only);
    take(given, "on_progress", on_progress_);
    take(given, "is_cancelled", is_cancelled_);
    if (given.contains("bounds")) {
      const auto corners = nb::cast<std::array<Point, 2>>(given["bounds"]);
      options_.bounds = Box{corners[0], corners[1]};
    }
    options_.on_message = messages_.hook();
    options_.is_cancelled = [this] { return should_stop(); };
    if (on_progress_.is_valid())
      options_.on_progress = [this](double part) { in_python([&] { on_progress_(part); }); };
  }

  /// Runs work(seeds, options) without the GIL, and gives its result with the messages.
  template <class Work>
  nb::tuple run(const Seeds& seeds, const Work& work) {
    const std::span points(reinterpret_cast<const Point*>(seeds.data()), seeds.shape(0));
    try {
      auto result = without_gil([&] { return work(points, options_); });
      if (!raised_) return nb::make_tuple(std::move(result), messages_.list());
    } catch (const Cancelled&) {
      if (!raised_) throw;
    }
    std::rethrow_exception(raised_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void in_python(const std::function<void()>& work) {
    if (raised_) return;
    sleep_if_python_has_ended([&] {
      const PyGILState_STATE gil = PyGILState_Ensure();
      try {
        work();
      } catch (const std::exception&) {
        raised_ = std::current_exception();
      }
      PyGILState_Release(gil);
    });
  }

  bool should_stop() {
    // Beside a busy Python thread, each wait for the GIL takes 5 ms.
    constexpr std::chrono::milliseconds interval(50);
    bool is_asked = false;
    if (is_cancelled_.is_valid() || Clock::now() - last_look_ > interval) {
      in_python([&] {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        is_asked = is_cancelled_.is_valid() && nb::bool_(is_cancelled_());
      });
      last_look_ = Clock::now();
    }
    return is_asked || raised_;
  }

  TraceOptions options_;
  Messages messages_;
  nb::object on_progress_;
  nb::object is_cancelled_;
  std::exception_ptr raised_;
  Clock::time_point last_look_ = Clock::now();
};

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
  return Call(given).run(seeds, [&](std::span<const Point> points, const TraceOptions& options) {
    return spacing ? trace_evenly(*held.tracer, *spacing, points, options)
                   : held.tracer->trace(points, options);
  });
}

nb::tuple explain_seed(HeldTracer& held, const Seeds& seeds, const nb::dict& given) {
  return Call(given).run(seeds, [&](std::span<const Point> points, const TraceOptions& options) {
    return held.tracer->explain(points.front(), options);
  });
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
      .def("explain", explain_seed);
}

}  // namespace clabi::python
