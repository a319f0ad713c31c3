#pragma once

#include <span>

#include "clabi/io/read.hpp"

namespace clabi::tools {

/// What --info prints.
void print_summary(const FileSummary& summary);
void print_summary_as_json(const FileSummary& summary, std::span<const Message> messages);

}  // namespace clabi::tools
