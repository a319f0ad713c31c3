// The program that takes the place of clabi-streamlines under mpirun or srun.

#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <thread>

#include "clabi/error.hpp"
#include "mpi/failure.hpp"
#include "streamlines/command.hpp"
#include "streamlines/field_loading.hpp"
#include "streamlines/interruption.hpp"
#include "streamlines/launcher.hpp"
#include "streamlines/ranks/trace_on_ranks.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"
#include "support/platform/program/program.hpp"

namespace clabi::tools {
namespace {

/// Another MPI's launcher leaves each process believing that it is alone.
void refuse_foreign_launcher(const World& world) {
  const int started = find_launch().value_or(Launch{}).size.value_or(world.size());
  if (world.size() > 1 || started == 1) return;
  throw InputError(fmt::format(
      "{} ranks were started, but MPI did not join them. Use the mpirun of the MPI that clabi was "
      "built with, or srun --mpi=pmix; or set CLABI_MPI=0 if each rank has a job of its own",
      started));
}

void run_rank(const World& world, int argc, char** argv) {
  refuse_foreign_launcher(world);
  std::optional<Arguments> a;
  world.together([&] { a = parse_arguments(argc, argv); });
  const bool traces = a && !a->list_devices && !a->self_test && !a->info;
  Console console(!a || a->quiet || world.rank() != 0);
  if (a && world.rank() == 0) report_to(console, *a);

  // A rank that cannot read its file has more to tell than that its command differs.
  std::optional<RankInput> input;
  world.together([&] {
    if (traces) with_whole_names(*a, [&] { input = read_input(*a, world, console); });
  });
  require_same_command(world, {argv + 1, argv + argc});
  if (input && !input->seeding.spacing && !input->seeding.overview)
    return trace_on_ranks(*a, *input, world, console);

  if (input && world.size() > 1)
    console.tell(detail::note("one_rank_traces", "{}, so rank 0 traces them all",
                              input->seeding.spacing
                                  ? "each evenly spaced line depends on those before it"
                                  : "the default lines of a picture are cut to fit together"));
  input.reset();
  set_driver_threads(detail::usable_cores());
  world.together([&] {
    if (a && world.rank() == 0) run_alone(*a, console);
  });
}

/// Whether all ranks come to their end. They do not if one has failed outside World::together.
bool all_arrive(bool has_failed) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(20);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  while (!mpi::detail::has_ended(request)) {
    if (has_failed && Clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

int run_and_report(int argc, char** argv) {
  const World world(MPI_COMM_WORLD);
  if (world.rank() != 0) {
    say_nothing_when_interrupted();
    if (std::freopen("/dev/null", "w", stdout) == nullptr) std::fclose(stdout);
  }
  const std::exception_ptr failure = mpi::detail::failure_of([&] { run_rank(world, argc, argv); });
  if (!all_arrive(failure != nullptr))
    MPI_Abort(MPI_COMM_WORLD, run_command([&] { std::rethrow_exception(failure); }));
  const std::exception_ptr agreed = mpi::detail::failure_of([&] { world.agree(failure); });
  int status = done;
  if (world.rank() == 0) {
    status = run_command([&] {
      if (agreed) std::rethrow_exception(agreed);
    });
  }
  // The launcher stops the other ranks as soon as one has left with a failure.
  say_nothing_when_interrupted();
  MPI_Bcast(&status, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return status;
}

}  // namespace
}  // namespace clabi::tools

int main(int argc, char** argv) {
  clabi::tools::set_up_process();
  // As in run_tool, which only rank 0 comes to.
  clabi::tools::set_up_streams();
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  const int status = clabi::tools::run_and_report(argc, argv);
  MPI_Finalize();
  return status;
}
