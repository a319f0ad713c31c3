#pragma once

// Whether mpirun or srun started this process. It is told without MPI, which a plain run never
// loads.

#include <optional>

namespace clabi::tools {

struct Launch {
  int rank = 0;
  /// Not every launcher tells it.
  std::optional<int> size;
};

/// Nothing for a plain run, or if CLABI_MPI is 0.
std::optional<Launch> find_launch();

/// Under a launcher, replaces this process by the program that has MPI. Without that program, a
/// single rank goes on as a plain run, and several are refused with InputError.
void hand_over_if_launched(char** argv);

}  // namespace clabi::tools
