#pragma once

#include <chrono>
#include <exception>
#include <span>

#include "binding.hpp"
#include "clabi/error.hpp"
#include "clabi/trace/options.hpp"

namespace clabi::python {

using Seeds = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;

inline std::span<const Point> points_in(const Seeds& seeds) {
  return {reinterpret_cast<const Point*>(seeds.data()), seeds.shape(0)};
}

/// Takes the keyword `section` as (axis, at).
std::optional<Section> section_in(const nb::dict& given);
/// Takes the keyword `bounds` as two corners.
std::optional<Box> bounds_in(const nb::dict& given);

/// The options of one trace. What Python raises in a hook, Ctrl-C included, cancels the trace in
/// good order and is raised again afterwards.
class Call {
 public:
  explicit Call(const nb::dict& given);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  const TraceOptions& options() const { return options_; }

  /// Runs a part of the trace without the GIL.
  void advance(const std::function<void()>& work);

  /// Runs work(options) without the GIL, and gives its result with the messages.
  template <class Work>
  nb::tuple run(const Work& work) {
    std::optional<decltype(work(options_))> result;
    advance([&] { result = work(options_); });
    return nb::make_tuple(std::move(result), messages_.list());
  }

 private:
  using Clock = std::chrono::steady_clock;

  void in_python(const std::function<void()>& work);
  bool should_stop();

  TraceOptions options_;
  Messages messages_;
  nb::object on_progress_;
  nb::object is_cancelled_;
  /// Only the thread that traces writes this, and it holds the GIL then.
  std::exception_ptr raised_;
  Clock::time_point last_look_ = Clock::now();
};

}  // namespace clabi::python
