#include "streamlines/seeding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "field/lines/quantities.hpp"
#include "streamlines/flags/trace_flags.hpp"
#include "trace/series/timetable.hpp"

namespace clabi::tools {
namespace {

Seeding default_seeding(const Arguments& a, const VectorField& field, Console& console) {
  using enum detail::SeedPurpose;
  const detail::SeedPurpose purpose = a.picture.empty() ? file
                                      : a.explain       ? numbered_lines
                                                        : picture;
  detail::DefaultSeeds chosen = detail::default_seeds(field, a.tracing, purpose);
  console.tell(chosen.note);
  Seeding seeding{chosen.points, chosen.spacing};
  if (chosen.are_traced_together()) seeding.overview = std::move(chosen);
  return seeding;
}

/// Seeds from a source with no times of its own start at `start`.
void append_seeds(detail::SeedList& all, detail::SeedList more, double start) {
  if (!more.times.empty()) all.times.resize(all.points.size(), start);
  if (!all.times.empty()) more.times.resize(more.points.size(), start);
  all.times.insert(all.times.end(), more.times.begin(), more.times.end());
  if (all.points.empty()) {
    all.points = std::move(more.points);
  } else {
    all.points.insert(all.points.end(), more.points.begin(), more.points.end());
  }
}

/// Gives every release its own seed and time, and writes that time with the lines.
void settle_releases(Arguments& a, const VectorField& field, std::vector<Point>& seeds) {
  if (auto all = detail::repeat_releases(seeds, a.tracing, field)) {
    seeds = std::move(all->seeds);
    a.tracing = std::move(all->options);
  }
  if (a.tracing.release_times.empty()) return;
  add_attribute(a.tracing, detail::release_time_name);
  std::vector<std::string>& written = a.writing.attributes.value();
  if (std::ranges::count(written, detail::release_time_name) == 0)
    written.emplace_back(detail::release_time_name);
}

Seeding ftle_seeding(Arguments& a, const VectorField& field) {
  const auto job =
      std::make_shared<detail::FtleJob>(field, lattice_counts(a.time.ftle, field), a.tracing);
  a.tracing = job->options();
  const detail::HostArray<Point> points = detail::points_of(job->lattice());
  return {{points.span().begin(), points.span().end()}, {}, job};
}

}  // namespace

Seeding choose_seeding(Arguments& a, const VectorField& field, Console& console) {
  a.time.complete(a.tracing, field);
  if (!a.time.ftle.empty()) return ftle_seeding(a, field);
  Seeding seeding{{}, a.seeds.spacing};
  if (a.seeds.sources.empty() && !seeding.spacing) seeding = default_seeding(a, field, console);
  detail::SeedList all{std::move(seeding.seeds)};
  for (const SeedSource& source : a.seeds.sources) {
    append_seeds(all, source(field, {.on_message = a.reading.on_message}),
                 detail::start_time_of(a.tracing, field));
  }
  seeding.seeds = std::move(all.points);
  if (!all.times.empty()) a.tracing.start_time.reset();
  a.tracing.release_times = std::move(all.times);
  settle_releases(a, field, seeding.seeds);
  if (a.explain && *a.explain >= seeding.seeds.size()) {
    throw InputError(fmt::format("--explain is {}, but the seeds are numbered 0 to {}", *a.explain,
                                 seeding.seeds.size() - 1));
  }
  return seeding;
}

}  // namespace clabi::tools
