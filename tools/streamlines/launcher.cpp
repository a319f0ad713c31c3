#include "streamlines/launcher.hpp"

#include <cstdlib>
#include <filesystem>

#include "clabi/error.hpp"
#include "support/parse_number.hpp"
#include "support/platform/program/program.hpp"

namespace clabi::tools {
namespace {

std::optional<int> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? detail::parse_integer<int>(text) : std::nullopt;
}

}  // namespace

std::optional<Launch> find_launch() {
  if (number_in("CLABI_MPI") == 0) return std::nullopt;
  if (const auto rank = number_in("OMPI_COMM_WORLD_RANK"))
    return Launch{*rank, number_in("OMPI_COMM_WORLD_SIZE")};
  const auto pmi_rank = number_in("PMI_RANK");
  const bool is_from_hydra = pmi_rank && number_in("MPI_LOCALNRANKS");
  // Only srun sets this, and not sbatch. A step of one task, or a shell, is an ordinary login.
  if (const auto tasks = number_in("SLURM_STEP_NUM_TASKS"); tasks && !is_from_hydra) {
    if (*tasks == 1 || number_in("SLURM_PTY_PORT")) return std::nullopt;
    return Launch{number_in("SLURM_PROCID").value_or(0), tasks};
  }
  if (pmi_rank) return Launch{*pmi_rank, number_in("PMI_SIZE")};
  if (const auto rank = number_in("PMIX_RANK")) return Launch{*rank, std::nullopt};
  return std::nullopt;
}

void hand_over_if_launched(char** argv) {
  const std::optional<Launch> launch = find_launch();
  if (!launch) return;
  const auto tools = this_program().parent_path();
  // Where it is installed, and where it is built.
  for (const char* folder : {CLABI_LIBEXEC_FOLDER, "../libexec/clabi"}) {
    const auto program = tools / folder / "clabi-streamlines-mpi";
    if (std::filesystem::exists(program)) become(program, argv);
  }
  if (launch->size == 1) return;
  throw InputError(
      "this is one of several ranks, but clabi was built without MPI, so each would do the whole "
      "job and write the same file. Install MPI (Debian and Ubuntu: libopenmpi-dev) and build "
      "again, or set CLABI_MPI=0 if each rank has a job of its own");
}

}  // namespace clabi::tools
