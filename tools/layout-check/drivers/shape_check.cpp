#include "layout-check/drivers/shape_check.hpp"

#include "layout-check/drivers/probes.hpp"

namespace clabi::tools {

bool arrived(const ProbeAnswer& answer) {
  return answer.outcome == Outcome::intact || answer.outcome == Outcome::rerouted;
}

std::string ShapeResult::remedy() const {
  if (arrived(through_clabi)) return arrived(plain) ? "ok" : "repairs";
  const bool is_impossible = shape->is_illegal || plain.outcome == Outcome::unsupported;
  return through_clabi.outcome == Outcome::unsupported && is_impossible ? "refuses" : "fails";
}

ExitStatus ShapeReport::status() const {
  ExitStatus status = done;
  for (const ShapeResult& result : results) {
    if (result.remedy() != "fails") continue;
    const Outcome outcome = result.through_clabi.outcome;
    if (outcome == Outcome::wrong_values || outcome == Outcome::unsupported) {
      return layouts_disagree;
    }
    status = failure;
  }
  return status;
}

ShapeReport check_shapes(const Arguments& a) {
  std::vector<const Shape*> shapes;
  for (const std::string& name : a.shapes) shapes.push_back(&find_shape(name));
  if (shapes.empty()) {
    for (const Shape& shape : built_in_shapes()) shapes.push_back(&shape);
  }
  ShapeReport report{find_devices(a.device), {}};
  for (const Shape* shape : shapes) {
    for (const DeviceEntry& device : report.devices)
      report.results.push_back({shape, device, {}, {}});
  }
  // The last shapes are the ones that may hang, so they start first.
  const std::size_t count = 2 * report.results.size();
  for_each_at_once(count, [&](std::size_t i) {
    using Job = ProbeRequest::Job;
    ShapeResult& result = report.results[(count - 1 - i) / 2];
    const bool is_plain = i % 2 == 0;
    ProbeAnswer& answer = is_plain ? result.plain : result.through_clabi;
    if (!is_plain && result.shape->is_illegal) {
      answer = {Outcome::unsupported, "the C++ compiler stops at such a struct, and names the fix"};
      return;
    }
    answer = run_probe({is_plain ? Job::plain_shape : Job::shape_through_clabi, result.device.index,
                        result.shape->name},
                       a.timeout);
    if (answer.outcome == Outcome::build_failed) answer.detail = first_error(answer.detail);
  });
  return report;
}

}  // namespace clabi::tools
