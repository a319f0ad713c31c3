#pragma once

// What a whole program may do to its process, and the library may not.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <system_error>

namespace clabi::tools {

/// Makes the standard streams carry bytes unchanged, as UTF-8 where a terminal shows them. A write
/// past a limit on file size then fails, and does not end the process.
void set_up_streams();

/// The width of the terminal on standard error. Nothing if there is none that can redraw a line.
std::optional<std::size_t> terminal_columns();

/// From now on Ctrl-C or a request to end calls `clean_up` on another thread, and then ends the
/// process at once. Call it before any other thread starts.
void on_interruption(void (*clean_up)());

std::filesystem::path this_program();

/// Makes a new folder in `parent` that only the user can enter from its first moment.
std::filesystem::path make_private_folder(const std::filesystem::path& parent,
                                          std::error_code& error);

/// Runs another program in this one's place, or throws SystemError.
[[noreturn]] void become(const std::filesystem::path& program, char** argv);

}  // namespace clabi::tools
