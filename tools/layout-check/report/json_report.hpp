#pragma once

#include <string>
#include <vector>

#include "layout-check/drivers/shape_check.hpp"
#include "layout-check/report/source_report.hpp"

namespace clabi::tools {

void print_as_json(const ShapeReport& report);
void print_as_json(const SourceReport& report);

/// The host's structs on each platform, with their OpenCL C if there is any.
void print_as_json(const std::vector<Reading>& platforms, const std::string& declarations);

/// For a run that ends before it has a report.
void print_error_as_json(ExitStatus status, const std::string& message);

}  // namespace clabi::tools
