#pragma once

#include "clabi/io/read.hpp"

namespace clabi::tools {

/// What --info prints.
void print_summary(const FileSummary& summary, bool as_json);

}  // namespace clabi::tools
