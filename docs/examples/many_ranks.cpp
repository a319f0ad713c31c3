#include <clabi/field.hpp>
#include <clabi/io.hpp>
#include <clabi/mpi.hpp>
#include <cstdio>
#include <optional>

namespace {

clabi::VectorField load_field() {
  return {clabi::Grid{.shape = {33, 33, 33}, .origin = {-16, -16, -16}}, [](const clabi::Point& p) {
            return clabi::Point{-p[1], p[0], 1};
          }};
}

void trace() {
  const clabi::mpi::Ranks ranks(MPI_COMM_WORLD);
  const clabi::Device device = ranks.device();
  std::optional<clabi::Tracer> tracer;
  std::vector<clabi::Point> seeds;
  ranks.together([&] {  // if this throws on one rank, it throws on all
    const clabi::VectorField field = load_field();
    tracer.emplace(device, field);
    seeds = clabi::random_seeds(field.grid(), 2000);
  });
  const clabi::TraceOptions options{.max_length = 10};
  ranks.prepare(*tracer, options);
  const auto file = ranks.open_line_file("helices.pvtp");
  ranks.trace_into(*file, *tracer, seeds, options);
  file->finish();
}

}  // namespace

int main(int argc, char** argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  int status = 0;
  try {
    trace();
    status = std::filesystem::exists("helices.pvtp") ? 0 : 1;
  } catch (const clabi::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
