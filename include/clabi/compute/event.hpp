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

  /// How long the command ran.
  std::chrono::duration<double> running() const { return ended - started; }
};

/// Tells when a command has finished. Copies refer to the same event.
class Event {
 public:
  /// An event that has already finished.
  Event() = default;
  /// Adopts an application's event, and holds a reference to it.
  explicit Event(cl_event event);

  /// Waits for the command. Both this and is_done() throw DeviceError if the command failed.
  void wait() const;
  bool is_done() const;

  /// Waits for the command, and returns its times. It must be on a Queue::profiled(). A launch that
  /// clabi splits into several counts as one command.
  Timing timing() const;

  cl_event handle() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::EventState> state_;
};

}  // namespace clabi
