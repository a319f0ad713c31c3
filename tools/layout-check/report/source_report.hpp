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
  /// The devices that measured `device_layout`. If there is none, that layout is clang's.
  std::vector<std::size_t> devices;
  Layout device_layout;
  std::vector<detail::Difference> differences;
  /// Whether the sides agree once signed and unsigned integers count as alike.
  bool agrees_but_for_sign = false;

  bool agrees() const;
};

/// Why something was not checked.
struct Omission {
  /// `done` if the command line excuses it.
  ExitStatus status = failure;
  std::string reason;
};

struct StructReport {
  Record device;
  std::vector<Comparison> comparisons;
  std::vector<std::string> notes;
  std::vector<Omission> omissions;
  bool is_invalid = false;

  /// "agrees", "differs", "invalid" or "unchecked".
  std::string verdict() const;
};

/// A round trip: test bytes sent through one list of arguments on one device, and read back.
struct Trip {
  /// The kernels that have this list of arguments.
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
  std::vector<Omission> omissions;

  ExitStatus status() const;
};

}  // namespace clabi::tools
