#pragma once

#include <vector>

#include "layout-check/drivers/shape_check.hpp"
#include "layout-check/report/source_report.hpp"

namespace clabi::tools {

void print_text(const ShapeReport& report);

/// Prints what differs or failed, and one line for each struct that agrees. `verbose` adds every
/// member, note and trip.
void print_text(const SourceReport& report, bool verbose);

/// The host's structs on each platform.
void print_text(const std::vector<Reading>& platforms);

}  // namespace clabi::tools
