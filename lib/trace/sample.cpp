// A sample is the attribute of a line that takes no step, so it is just what lines see.

#include <algorithm>
#include <cmath>

#include "clabi/error.hpp"
#include "clabi/trace/tracer.hpp"
#include "field/storage.hpp"
#include "support/message.hpp"
#include "trace/series/timetable.hpp"
#include "trace/team/team.hpp"

namespace clabi {

std::vector<float> Tracer::sample(std::span<const Point> points, const std::string& name,
                                  std::optional<double> time) {
  // With a max_step, the field is not surveyed for steps that span cells.
  TraceOptions options{
      .direction = Direction::forward, .max_step = 1, .max_steps = 0, .attributes = {name}};
  if (const auto& series = detail::FieldAccess::series(team_->leader().field())) {
    if (time) detail::require_time_in(*series, *time, Option{"time"});
    options.start_time = time;
    options.max_time = 0;
  } else if (time) {
    throw InputError(
        detail::failure("invalid_option", "the field is steady; leave out {}", Option{"time"}));
  }
  const Streamlines lines = trace(points, options);
  const Attribute attribute = lines.attribute(name);
  const std::size_t width = attribute.components;
  std::vector<float> values(width * points.size(), NAN);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (lines.line(i).empty() || lines.summaries()[i].forward == Reason::invalid_value) continue;
    std::copy_n(&attribute.values[width * lines.offsets()[i]], width, &values[width * i]);
  }
  return values;
}

}  // namespace clabi
