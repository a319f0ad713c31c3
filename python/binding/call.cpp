#include "call.hpp"

namespace clabi::python {
namespace {

/// Takes (center, radius) or (array, is_above, value).
std::variant<Sphere, Threshold> stop_from(nb::handle stop) {
  if (nb::len(stop) == 2) return Sphere{nb::cast<Point>(stop[0]), nb::cast<double>(stop[1])};
  return Threshold{nb::cast<std::string>(stop[0]),
                   nb::cast<bool>(stop[1]) ? Threshold::above : Threshold::below,
                   nb::cast<double>(stop[2])};
}

}  // namespace

std::optional<Section> section_in(const nb::dict& given) {
  if (!given.contains("section")) return std::nullopt;
  return Section{static_cast<Section::Axis>(nb::cast<int>(given["section"][0])),
                 nb::cast<double>(given["section"][1])};
}

std::optional<Box> bounds_in(const nb::dict& given) {
  if (!given.contains("bounds")) return std::nullopt;
  const auto corners = nb::cast<std::array<Point, 2>>(given["bounds"]);
  return Box{corners[0], corners[1]};
}

Call::Call(const nb::dict& given) {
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
  take(given, "max_time", options_.max_time);
  take(given, "start_time", options_.start_time);
  take(given, "end_time", options_.end_time);
  take(given, "release_times", options_.release_times);
  take(given, "release_every", options_.release_every);
  take(given, "record_every", options_.record_every);
  take(given, "streaklines", options_.streaklines);
  take(given, "on_progress", on_progress_);
  take(given, "is_cancelled", is_cancelled_);
  take(given, "max_crossings", options_.max_crossings);
  if (given.contains("stop_at")) {
    for (const nb::handle stop : given["stop_at"]) options_.stop_at.push_back(stop_from(stop));
  }
  options_.section = section_in(given);
  options_.bounds = bounds_in(given);
  options_.on_message = messages_.hook();
  options_.is_cancelled = [this] { return should_stop(); };
  if (on_progress_.is_valid())
    options_.on_progress = [this](double part) { in_python([&] { on_progress_(part); }); };
}

void Call::advance(const std::function<void()>& work) {
  try {
    without_gil(work);
  } catch (const Cancelled&) {
    if (!raised_) throw;
  }
  if (raised_) std::rethrow_exception(raised_);
}

void Call::in_python(const std::function<void()>& work) {
  if (!raised_) hold_gil(work, raised_);
}

bool Call::should_stop() {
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

}  // namespace clabi::python
