#pragma once

#include <vector>

#include "common/tool.hpp"
#include "layout-check/arguments.hpp"
#include "layout-check/messages.hpp"
#include "layout-check/shapes.hpp"

namespace clabi::tools {

struct ShapeResult {
  const Shape* shape = nullptr;
  DeviceEntry device;
  ProbeAnswer plain;
  ProbeAnswer through_clabi;

  /// What clabi does about the plain way's outcome: "ok", "repairs", "refuses" or "fails".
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

void print_text(const ShapeReport& report);

}  // namespace clabi::tools
