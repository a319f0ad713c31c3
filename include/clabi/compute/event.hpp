#pragma once

#include <chrono>
#include <memory>

#include "clabi/compute/handles.hpp"

namespace clabi {

namespace detail {
struct EventState;
}

/// When a command passed each stage, by the device's clock.
struct Timing {
  std::chrono::nanoseconds queued{};
  std::chrono::nanoseconds submitted{};
  std::chrono::nanoseconds started{};
  std::chrono::nanoseconds ended{};

  std::chrono::duration<double> running() const { return ended - started; }
};

/// The end of a command. Copies share it.
class Event {
 public:
  /// One that has happened.
  Event() = default;
  /// Adopts an application's event, and holds a reference to it.
  explicit Event(cl_event event);

  /// Both throw DeviceError if the command failed.
  void wait() const;
  bool is_done() const;

  /// Waits for the command, which must be on a Queue::profiled().
  Timing timing() const;

  cl_event handle() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::EventState> state_;
};

}  // namespace clabi
