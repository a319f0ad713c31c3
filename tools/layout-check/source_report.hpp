#pragma once

// The result of checking the user's own structs.

#include <string>
#include <vector>

#include "common/tool.hpp"
#include "layout-check/messages.hpp"
#include "layout/differences.hpp"

namespace clabi::tools {

/// One host platform's layout against that of some devices.
struct Comparison {
  std::string target;
  Record host;
  /// Those that share `device_layout`. With none, it is only what clang expects of a device.
  std::vector<std::size_t> devices;
  Layout device_layout;
  std::vector<detail::Difference> differences;

  bool agrees() const;
};

/// Why something was not checked.
struct Gap {
  /// `done` if the command line excuses it.
  ExitStatus status = failure;
  std::string reason;
};

struct StructReport {
  Record device;
  std::vector<Comparison> comparisons;
  std::vector<std::string> notes;
  std::vector<Gap> gaps;
  bool is_invalid = false;

  /// "agrees", "differs", "invalid" or "unchecked".
  std::string verdict() const;
};

/// Test bytes sent through one list of arguments on one device.
struct Trip {
  /// Those that have this list.
  std::vector<std::string> kernels;
  std::string signature;
  std::size_t device = 0;
  Outcome outcome = Outcome::not_run;
  std::string detail;
  std::string fix;
};

struct SourceReport {
  std::vector<DeviceEntry> devices;
  std::vector<StructReport> structs;
  std::vector<Trip> trips;
  std::vector<std::string> notes;
  std::vector<Gap> gaps;

  ExitStatus status() const;
};

}  // namespace clabi::tools
