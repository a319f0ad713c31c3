#pragma once

#include <string>
#include <vector>

namespace clabi::tools {

/// The flags that bear on layout, from the compile_commands.json in `folder`. For a header, clang
/// borrows the command of the likeliest source file. Throws InputError if there is none.
std::vector<std::string> flags_from_database(const std::string& folder, const std::string& file);

}  // namespace clabi::tools
