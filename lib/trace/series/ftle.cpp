#include "trace/series/ftle.hpp"

#include <cmath>

#include "clabi/error.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "trace/tracer_access.hpp"
#include "trace/validate.hpp"

namespace clabi {
namespace detail {
namespace {

TraceOptions for_ftle(TraceOptions options) {
  validate(options);
  const char* wrong = !options.release_times.empty() ? "release_times"
                      : options.release_every        ? "release_every"
                      : options.streaklines          ? "streaklines"
                      : options.section              ? "section"
                      : options.stop_at_loops        ? "stop_at_loops"
                                                     : nullptr;
  if (wrong != nullptr) {
    throw InputError(failure("invalid_option",
                             "the particles of {} start together and end together; leave out {}",
                             Option{"ftle"}, Option{wrong}));
  }
  if (options.direction == Direction::both) options.direction = Direction::forward;
  options.ends_only = true;
  options.attributes.clear();
  return options;
}

}  // namespace

FtleJob::FtleJob(const VectorField& field, const std::array<std::size_t, 3>& counts,
                 const TraceOptions& given)
    : lattice_(seed_lattice(field, counts)),
      options_(for_ftle(given)),
      duration_(duration_of(options_, field)),
      sink_(field, lattice_, !FieldAccess::series(field) && given.min_speed == 0) {
  if (duration_ > 0 && std::isfinite(duration_)) return;
  throw InputError(failure("invalid_option",
                           "{} needs a duration above 0; give {}, or a start from which the "
                           "series goes on",
                           Option{"ftle"}, Option{"max_time"}));
}

FtleField FtleJob::finish() const {
  FtleField field = sink_.exponents(duration_);
  if (field.lost == 0) return field;
  tell(options_, warning("ftle_lost",
                         "{} of {} particles left the domain, started outside it or ended early, "
                         "so their exponents are NaN",
                         field.lost, field.values.size()));
  return field;
}

}  // namespace detail

FtleField trace_ftle(Tracer& tracer, const std::array<std::size_t, 3>& counts,
                     const TraceOptions& options) {
  detail::Team& team = detail::TracerAccess::team(tracer);
  detail::FtleJob job(team.leader().field(), counts, options);
  team.trace(job.sink(), detail::points_of(job.lattice()).span(), job.options());
  return job.finish();
}

}  // namespace clabi
