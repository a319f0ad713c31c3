#pragma once

#include "clabi/io/read.hpp"
#include "common/flags.hpp"

namespace clabi::tools {

/// The flags that say how a field's file is read.
void add_read_flags(Flags flags, ReadOptions& options);

}  // namespace clabi::tools
