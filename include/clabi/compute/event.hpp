#pragma once

#include <memory>

#include "clabi/compute/handles.hpp"

namespace clabi {

namespace detail {
struct EventState;
}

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

  cl_event handle() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::EventState> state_;
};

}  // namespace clabi
