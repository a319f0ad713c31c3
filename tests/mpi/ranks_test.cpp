// Every rank runs these. They use no REQUIRE, since one rank that left a test would stall the rest.

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "clabi/field/seeds.hpp"
#include "clabi/mpi.hpp"
#include "support/testing.hpp"

namespace clabi::mpi {
namespace {

using testing::check_refusal;

/// MPI at its lowest level of thread support.
struct Session {
  Session() {
    check_refusal([] { Ranks{MPI_COMM_WORLD}; }, {"MPI_Init"});
    MPI_Init(nullptr, nullptr);
  }
  ~Session() { MPI_Finalize(); }
};

MPI_Comm world() {
  static const Session session;
  return MPI_COMM_WORLD;
}

const Grid grid{.shape = {17, 17, 17}, .origin = {-8, -8, -8}};

struct Job {
  explicit Job(MPI_Comm communicator = world()) : ranks(communicator) {
    seeds[7] = {100, 0, 0};
    ranks.prepare(tracer, options);
  }

  bool is_last() const { return ranks.rank() == ranks.size() - 1; }
  /// How a failure of the last rank alone is told.
  std::string blame() const {
    return ranks.size() > 1 ? fmt::format("rank {} on ", ranks.size() - 1) : "";
  }

  Ranks ranks;
  Tracer tracer{ranks.device(), VectorField(grid, [](const Point& p) {
                  return Point{-p[1], p[0], 0.3 * p[0]};
                })};
  std::vector<Point> seeds = random_seeds(grid, 20'000);
  TraceOptions options{.max_length = 3, .attributes = {"speed"}};
};

struct Collector : PieceSink {
  void write(const Streamlines& lines, std::span<const std::uint64_t> seeds) override {
    if (before_each) before_each();
    batches.emplace_back(lines, std::vector(seeds.begin(), seeds.end()));
  }

  std::function<void()> before_each;
  std::vector<std::pair<Streamlines, std::vector<std::uint64_t>>> batches;
};

/// All that is known of one line.
std::string bytes_of(const Streamlines& lines, std::size_t i) {
  const auto text = [](auto values) {
    return std::string(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  };
  const LineSummary& summary = lines.summaries()[i];
  return text(lines.line(i)) +
         text(lines.attribute("speed").values.subspan(lines.offsets()[i], lines.line(i).size())) +
         fmt::format("{} {} {} {}", summary.seed_place, summary.steps, to_string(summary.forward),
                     to_string(summary.backward));
}

/// Checks that the ranks have each line of the plain run once, and returns this one's count.
std::size_t check_lines(Job& job, const Collector& got, MPI_Comm communicator = world()) {
  const Streamlines plain = job.tracer.trace(job.seeds, job.options);
  std::vector<int> copies(job.seeds.size());
  std::size_t own = 0;
  for (const auto& [lines, seeds] : got.batches) {
    own += seeds.size();
    for (std::size_t i = 0; i < seeds.size(); ++i)
      copies.at(seeds[i]) += bytes_of(lines, i) == bytes_of(plain, seeds[i]) ? 1 : 100;
  }
  MPI_Allreduce(MPI_IN_PLACE, copies.data(), static_cast<int>(copies.size()), MPI_INT, MPI_SUM,
                communicator);
  CHECK(std::ranges::count(copies, 1) == job.seeds.size());
  return own;
}

TEST_CASE("the ranks' lines are the plain run's, and the hooks run on the calling thread") {
  Job job;
  std::vector<double> parts;
  TraceOptions options = job.options;
  options.on_progress = [&, caller = std::this_thread::get_id()](double part) {
    parts.push_back(std::this_thread::get_id() == caller ? part : -1);
  };
  Collector got;
  job.ranks.trace_into(got, job.tracer, job.seeds, options);
  CHECK(check_lines(job, got) > 0);
  CHECK(std::ranges::is_sorted(parts));
  CHECK(parts.front() > 0);
  CHECK(parts.back() == 1);
}

TEST_CASE("there may be fewer seeds than ranks, or none") {
  Job job;
  for (const std::size_t count : {2U, 1U, 0U}) {
    job.seeds.resize(count);
    Collector got;
    job.ranks.trace_into(got, job.tracer, job.seeds, job.options);
    check_lines(job, got);
  }
}

TEST_CASE("the others trace the seeds of a rank 0 that is held up") {
  Job job;
  if (job.ranks.size() == 1) return;
  if (job.tracer.device().info().type == DeviceType::gpu)
    return testing::skip("a GPU's first run is all of its share of these seeds");
  std::atomic<double> done = 0;
  TraceOptions options = job.options;
  options.on_progress = [&](double part) { done = part; };
  Collector got;
  got.before_each = [&] {
    while (job.ranks.rank() == 0 && done < 0.8)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  job.ranks.trace_into(got, job.tracer, job.seeds, options);
  const std::size_t own = check_lines(job, got);
  if (job.ranks.rank() == 0) CHECK(own < job.seeds.size() / 5);
}

TEST_CASE("one rank's failure is thrown on all, and they can go on") {
  Job job;
  const auto fail_with = [&](const auto& error) {
    job.ranks.together([&] {
      if (job.is_last()) throw error;
    });
  };
  check_refusal<InputError>([&] { fail_with(InputError("no file")); }, {job.blame(), "no file"});
  check_refusal<Cancelled>([&] { fail_with(Cancelled("enough")); }, {"enough"});
  check_refusal<SystemError>([&] { fail_with(std::bad_alloc()); }, {"out of memory"});
  check_refusal<Error>([&] { fail_with(std::logic_error("odd")); }, {"odd"});
  check_refusal<DeviceError>([&] { job.ranks.device(job.is_last() ? "no such thing" : ""); },
                             {job.blame(), "no such thing"});

  for (const int culprit : {0, job.ranks.size() - 1}) {
    Collector full;
    full.before_each = [&] {
      if (job.ranks.rank() == culprit) throw SystemError("the disk is full");
    };
    check_refusal<SystemError>(
        [&] { job.ranks.trace_into(full, job.tracer, job.seeds, job.options); },
        {"the disk is full"});
  }
  Collector got;
  job.ranks.trace_into(got, job.tracer, job.seeds, job.options);
  check_lines(job, got);
}

TEST_CASE("an error keeps its code, options and cause across the ranks") {
  const Ranks ranks(world());
  const Message sent{.code = "odd",
                     .words = "give \"1 \\ 2\"\n or ",
                     .mentions = {{5, {"select", "3", "a \"b\""}}, {17, {"mask"}}},
                     .cause = std::make_error_code(std::errc::permission_denied)};
  Message got;
  try {
    ranks.together([&] {
      if (ranks.rank() == ranks.size() - 1) throw InputError(sent);
    });
  } catch (const InputError& error) {
    got = error.message();
  }
  CHECK(got.code == "odd");
  CHECK(got.cause == std::errc::permission_denied);
  CHECK(got.text().ends_with(sent.text()));
  CHECK(got.mentions.size() == 2);
}

TEST_CASE("a rank with a hook is warned once, of the seeds of all ranks") {
  Job job;
  job.seeds[19'000] = {-100, 0, 0};
  std::vector<std::string> warnings;
  if (job.is_last())
    job.options.on_warning = [&](const std::string& text) { warnings.push_back(text); };
  Collector got;
  job.ranks.trace_into(got, job.tracer, job.seeds, job.options);
  CHECK(warnings.size() == (job.is_last() ? 1 : 0));
  for (const std::string& text : warnings) {
    CHECK(text.starts_with("2 of 20000 seeds gave no line"));
    CHECK(text.ends_with("seed 7 is at 100, 0, 0"));
  }
}

TEST_CASE("one rank cancels a job that would go on for hours") {
  Job job;
  job.seeds.assign(job.seeds.size(), {2, 0, 0});
  job.options.max_length = 1e9;
  job.options.max_steps = 2'000'000'000;
  job.options.ends_only = true;
  job.options.is_cancelled = [&] { return job.is_last(); };
  Collector got;
  check_refusal<Cancelled>([&] { job.ranks.trace_into(got, job.tracer, job.seeds, job.options); },
                           {job.blame(), "cancelled"});
}

TEST_CASE("bad options and unlike seeds are refused") {
  Job job;
  Collector got;
  check_refusal([&] { job.ranks.trace_into(got, job.tracer, {}, {.max_length = -1}); },
                {"max_length"});
  check_refusal([] { Ranks{MPI_COMM_NULL}; }, {"intracommunicator"});
  if (job.ranks.size() == 1) return;
  if (job.is_last()) std::swap(job.seeds[0], job.seeds[1]);
  check_refusal([&] { job.ranks.trace_into(got, job.tracer, job.seeds, job.options); },
                {"has other seeds than rank 0"});
}

TEST_CASE("a plain MPI_Init draws a note about threads") {
  Job job;
  std::vector<std::string> codes;
  job.options.on_message = [&](const Message& message) { codes.push_back(message.code); };
  Collector sink;
  job.ranks.trace_into(sink, job.tracer, job.seeds, job.options);
  CHECK(std::ranges::count(codes, "mpi_single_thread") == 1);
}

TEST_CASE("it keeps to its communicator, and away from the application's messages") {
  int rank = 0;
  MPI_Comm_rank(world(), &rank);
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(world(), rank % 2, -rank, &half);
  std::array<char, 64> inbox{};
  MPI_Request waiting = MPI_REQUEST_NULL;
  MPI_Irecv(inbox.data(), inbox.size(), MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &waiting);
  Job job(half);
  job.seeds.resize(rank % 2 == 0 ? 3000 : 500);
  Collector got;
  job.ranks.trace_into(got, job.tracer, job.seeds, job.options);
  check_lines(job, got, half);
  MPI_Send("own", 4, MPI_CHAR, job.ranks.rank(), 0, half);
  MPI_Wait(&waiting, MPI_STATUS_IGNORE);
  CHECK(std::string(inbox.data()) == "own");
  MPI_Comm_free(&half);
}

}  // namespace
}  // namespace clabi::mpi
