#pragma once

#include <vector>

#include "common/tool.hpp"
#include "layout-check/arguments.hpp"
#include "layout-check/drivers/shapes.hpp"
#include "layout-check/messages.hpp"

namespace clabi::tools {

/// Whether the values reached the kernel, by any route.
bool arrived(const ProbeAnswer& answer);

struct ShapeResult {
  const Shape* shape = nullptr;
  DeviceEntry device;
  ProbeAnswer plain;
  ProbeAnswer through_clabi;

  /// What clabi does where the hand-written declaration fails: "ok", "repairs", "refuses" or
  /// "fails".
  std::string remedy() const;
};

struct ShapeReport {
  std::vector<DeviceEntry> devices;
  /// By shape, and within a shape by device.
  std::vector<ShapeResult> results;

  /// A driver's fault is no failure if clabi repairs it.
  ExitStatus status() const;
};

/// Sends the built-in shapes to every chosen device, without clabi and with it.
ShapeReport check_shapes(const Arguments& a);

}  // namespace clabi::tools
