#include "streamlines/ranks/trace_on_ranks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <map>
#include <set>
#include <thread>

#include "clabi/mpi.hpp"
#include "common/stopwatch.hpp"
#include "mpi/sharing.hpp"
#include "streamlines/field_loading.hpp"
#include "streamlines/output_files.hpp"
#include "streamlines/ranks/line_gatherer.hpp"
#include "streamlines/trace_field.hpp"
#include "support/message.hpp"
#include "support/text.hpp"
#include "trace/diagnosis/diagnosis.hpp"
#include "trace/tracer_access.hpp"

namespace clabi::tools {
namespace {

/// Where one rank's lines go.
struct RankOutputs : PieceSink {
  explicit RankOutputs(const detail::LineCounter& line_counter) : counter(line_counter) {}

  void write(const Streamlines& lines, std::span<const std::uint64_t> seeds) override {
    std::vector<std::uint64_t> numbers(seeds.begin(), seeds.end());
    for (std::uint64_t& number : numbers) number += first_seed;
    counter.add(lines, numbers);
    Stopwatch watch;
    if (piece) piece->write(lines, numbers);
    if (gatherer) gatherer->write(lines, numbers);
    seconds_writing += watch.lap();
  }

  detail::LineCounter counter;
  std::unique_ptr<PieceSink> piece;
  std::optional<LineGatherer> gatherer;
  /// Rank 0 writes these from the gathered lines.
  std::optional<OutputFiles> files;
  /// Of the wave that is being traced.
  std::uint64_t first_seed = 0;
  double seconds_writing = 0;
};

class SharedJob {
 public:
  SharedJob(const Arguments& a, const RankInput& input, const World& world, Console& console)
      : a_(a),
        field_(input.field),
        seeding_(input.seeding),
        world_(world),
        console_(console),
        ranks_(world.handle()),
        outputs_({field_, a.tracing.ends_only, seeding_.seeds.size()}),
        seconds_(input.seconds) {}

  void run() {
    open_outputs();
    start_tracer();
    trace();
    const std::vector<RankReport> reports = gather_reports();
    Tally total;
    for (const RankReport& report : reports) total.add(report.tally);
    on_rank_0([&] {
      const detail::DeviceTracer& leader = detail::TracerAccess::team(*tracer_).leader();
      detail::diagnose(total, leader, seeding_.seeds, a_.tracing);
    });
    console_.report(describe_ranks(reports));
    console_.report(fmt::format("traced in {:.3f} s: {}", seconds_.trace, describe_lines(total)));
    finish_outputs();
    on_rank_0([&] {
      conclude(a_, {reports.front().device, total, seconds_, reports}, *tracer_, seeding_.seeds,
               console_);
    });
  }

 private:
  void on_rank_0(const std::function<void()>& work) const {
    world_.together(world_.rank() == 0 ? work : [] {});
  }

  void open_outputs() {
    const bool is_in_pieces = detail::lower_case(a_.output.extension().string()) == ".pvtp";
    const bool is_whole = !a_.output.empty() && !is_in_pieces;
    if (is_in_pieces) outputs_.piece = ranks_.open_line_file(a_.output, a_.writing);
    if (is_whole || !a_.picture.empty()) outputs_.gatherer.emplace();
    on_rank_0([&] { outputs_.files.emplace(a_, field_, seeding_, console_, is_whole); });
  }

  void start_tracer() {
    console_.begin("starting the device");
    const std::size_t cores = share_cores(world_);
    const Device device = ranks_.device(a_.device);
    if (device.info().type == DeviceType::cpu && cores < std::thread::hardware_concurrency() / 2) {
      console_.tell(detail::note(
          "ranks_bound",
          "the ranks are bound to {} of this node's {} processors; more ranks, or mpirun "
          "--bind-to none, would use the rest",
          cores, std::thread::hardware_concurrency()));
    }
    DeviceLimits limits = a_.limits;
    if (const std::size_t users = count_users(world_, device); users > 1 && !limits.memory)
      limits.memory = device.info().memory / users;
    Stopwatch watch;
    world_.together([&] { tracer_.emplace(device, field_, limits); });
    seconds_.upload += watch.lap();
    console_.begin_building();
    ranks_.prepare(*tracer_, a_.tracing);
    seconds_.build = watch.lap();
  }

  /// Lines that go to rank 0 are traced in waves of consecutive seeds, so that they fit its memory.
  void trace() {
    constexpr double wave_bytes = 128 << 20;
    const std::span<const Point> seeds = seeding_.seeds;
    console_.begin("tracing");
    console_.advance(0);
    std::size_t count =
        outputs_.gatherer ? 256 * static_cast<std::size_t>(world_.size()) : seeds.size();
    TraceOptions options = a_.tracing;
    std::uint64_t& first = outputs_.first_seed;
    options.on_progress = [&](double part) {
      console_.advance((static_cast<double>(first) + part * static_cast<double>(count)) /
                       static_cast<double>(seeds.size()));
    };
    for (Stopwatch watch; first < seeds.size();) {
      count = std::min(count, seeds.size() - first);
      if (const std::span<const double> times = a_.tracing.release_times; !times.empty())
        options.release_times.assign(&times[first], &times[first] + count);
      mpi::detail::share_seeds(world_, outputs_, *tracer_, seeds.subspan(first, count), options);
      seconds_.trace += watch.lap();
      if (!outputs_.gatherer) return;
      const Streamlines lines = outputs_.gatherer->gather(world_, first, count);
      on_rank_0([&] { outputs_.files->write(lines); });
      seconds_.write += watch.lap();
      first += count;
      const double growth = wave_bytes / static_cast<double>(outputs_.gatherer->bytes_gathered());
      count = 1 + static_cast<std::size_t>(static_cast<double>(count) * std::min(growth, 8.0));
    }
  }

  /// It also moves the average rank's time in its sinks from tracing to writing.
  std::vector<RankReport> gather_reports() {
    world_.together([&] {
      detail::Team& team = detail::TracerAccess::team(*tracer_);
      outputs_.counter.add_not_followed(team.take_not_followed(a_.tracing));
    });
    struct Counts {
      Tally tally;
      double seconds_writing;
    } counts{outputs_.counter.tally(), outputs_.seconds_writing};
    std::vector<RankReport> reports;
    for (const std::string& bytes : world_.gather([&] {
           return std::string(reinterpret_cast<const char*>(&counts), sizeof counts) +
                  mpi::detail::host_name() + '\n' + tracer_->device().description();
         })) {
      std::memcpy(&counts, bytes.data(), sizeof counts);
      const std::string text = bytes.substr(sizeof counts);
      const std::size_t end = text.find('\n');
      reports.push_back({text.substr(0, end), text.substr(end + 1), counts.tally});
      seconds_.trace -= counts.seconds_writing / world_.size();
      seconds_.write += counts.seconds_writing / world_.size();
    }
    return reports;
  }

  static std::string describe_ranks(const std::vector<RankReport>& reports) {
    std::set<std::string> hosts;
    std::map<std::string, std::size_t> users;
    for (const RankReport& report : reports) {
      hosts.insert(report.host);
      ++users[report.device];
    }
    std::vector<std::string> parts;
    for (const auto& [device, count] : users)
      parts.push_back(fmt::format("{} on {}", count, device));
    return fmt::format("the job had {} on {}: {}", counted(reports.size(), "rank"),
                       counted(hosts.size(), "node"), fmt::join(parts, "; "));
  }

  void finish_outputs() {
    Stopwatch watch;
    if (outputs_.piece) {
      console_.begin("writing");
      outputs_.piece->finish();
      console_.report(fmt::format("wrote {} and its {}", a_.output.string(),
                                  counted(static_cast<std::size_t>(world_.size()), "piece")));
    }
    on_rank_0([&] { outputs_.files->finish(); });
    seconds_.write += watch.lap();
  }

  const Arguments& a_;
  const VectorField& field_;
  const Seeding& seeding_;
  const World& world_;
  Console& console_;
  mpi::Ranks ranks_;
  RankOutputs outputs_;
  Seconds seconds_;
  std::optional<Tracer> tracer_;
};

}  // namespace

RankInput read_input(Arguments& a, const World& world, Console& console) {
  if (world.rank() == 0) check_outputs(a);
  // Up to this size, a field is hardly more than the few blocks that any rank needs.
  a.reading.memory_limit = std::min(a.limits.memory.value_or(SIZE_MAX), std::size_t{4} << 20U);
  Stopwatch watch;
  console.begin("reading");
  VectorField field = load_field(a);
  Seconds seconds{.read = watch.lap()};
  console.report(describe_field(field));
  seconds.upload = link_cells(field, console);
  Seeding seeding = choose_seeding(a, field, console);
  return {std::move(field), std::move(seeding), seconds};
}

void trace_on_ranks(const Arguments& a, const RankInput& input, const World& world,
                    Console& console) {
  SharedJob(a, input, world, console).run();
}

}  // namespace clabi::tools
