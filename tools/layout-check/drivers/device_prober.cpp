#include "layout-check/drivers/device_prober.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "clabi/layout/reflect.hpp"
#include "layout-check/drivers/probes.hpp"
#include "layout-check/sources/special_members.hpp"
#include "layout/declarations.hpp"
#include "layout/leaves.hpp"
#include "layout/member_rows.hpp"
#include "layout/scalars.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

using Job = ProbeRequest::Job;
using Kind = Layout::Kind;

/// The part of a layout that a probe may read. A pointer or a bool cannot hold test bytes, so it
/// becomes a struct with no members, of which only the offset and size are taken.
Layout readable(Layout layout, const Record& record) {
  detail::edit_members(layout, [&](const detail::MemberRow& row, Member& member) {
    constexpr std::size_t most_elements = 4096;
    Layout* element = &member.layout;
    for (; element->kind == Kind::array; element = &element->members.front().layout) {
      element->length = std::min(element->length, most_elements);
    }
    const SpecialType special = special_type_at(record, row.path);
    if (special != SpecialType::none && special != SpecialType::size_type)
      element->kind = Kind::structure;
  });
  return layout;
}

/// Undoes readable() on what the device measured.
Layout restored(Layout measured, const Layout& declared) {
  if (measured.kind != declared.kind) {
    measured.kind = declared.kind;
    measured.scalar = detail::find_scalar(measured.size, false, false).value_or(declared.scalar);
  }
  if (measured.kind == Kind::vector && measured.size != declared.size) {
    // A device's own macros may choose another width.
    const std::size_t width = measured.size / detail::scalar_size(measured.scalar);
    if (width != 4 || measured.length != 3) measured.length = width;
  }
  for (std::size_t i = 0; i < measured.members.size(); ++i) {
    Layout& inner = measured.members[i].layout;
    inner = restored(std::move(inner), declared.members.at(i).layout);
  }
  return measured;
}

bool holds_double(const Layout& layout) {
  return detail::holds(layout, [](const Layout& part) { return part.scalar == Scalar::f64; });
}

/// Makes the members' names mean after `source` what they meant where the struct was declared.
/// The source may define a macro of such a name later, which is undone here. A driver's own macro
/// stays, since it renamed the member too: PoCL turns `length` into `_cl_length`.
void undo_macros(const Record& record, std::string& source) {
  for (const MemberFacts& member : record.members) {
    if (!member.has_macro) continue;
    const std::string name = member.path.substr(member.path.rfind('.') + 1);
    source = fmt::format("#pragma push_macro(\"{0}\")\n{1}#undef {0}\n#pragma pop_macro(\"{0}\")\n",
                         name, source);
  }
}

/// Whether an error in a build log concerns this struct.
bool is_about(std::string_view error, const Record& record) {
  if (!detail::contains(error, "kernel parameter")) {
    return std::ranges::any_of(record.members, [&](const MemberFacts& member) {
      return detail::contains(error, "/" + member.place);
    });
  }
  // A bool or the like is reported as a difference, with its fix.
  const auto is_special = [](const MemberFacts& member) {
    return member.special != SpecialType::none;
  };
  return std::ranges::none_of(record.members, is_special) &&
         std::ranges::any_of(detail::split(error, " '"),
                             [&](auto word) { return std::ranges::count(record.names, word) > 0; });
}

/// Whether the build failed or timed out in the user's source, and not in the probe that follows.
bool blames_source(const ProbeAnswer& answer) {
  return answer.outcome == Outcome::timed_out ||
         (answer.outcome == Outcome::build_failed &&
          !detail::contains(first_error(answer.detail), "clabi-probe.cl"));
}

}  // namespace

DeviceProber::DeviceProber(DeviceEntry device, ProbeRequest own, const std::vector<Record>& records,
                           double seconds)
    : device_(std::move(device)),
      own_(std::move(own)),
      records_(&records),
      seconds_(seconds),
      measurements_(records.size(), {Outcome::not_run}) {}

ProbeRequest DeviceProber::request_for(Job job,
                                       const std::vector<KernelParameter>& parameters) const {
  const bool uses_own = build_log_.empty();
  ProbeRequest request = uses_own ? own_ : ProbeRequest{};
  request.job = job;
  request.device = device_.index;
  std::vector<Layout> layouts;
  for (const KernelParameter& parameter : parameters) {
    const auto index = static_cast<std::size_t>(parameter.record);
    layouts.push_back(parameter.record < 0 ? parameter.layout : records_->at(index).layout);
  }
  const detail::Declarations declarations(layouts);
  if (!uses_own) request.source = declarations.text();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    ProbedParameter probed{parameters[i].space, declarations.type_name(layouts[i]), layouts[i]};
    if (parameters[i].record >= 0) {
      const auto index = static_cast<std::size_t>(parameters[i].record);
      const Record& record = records_->at(index);
      if (uses_own) {
        probed.type = record.spelling;
        undo_macros(record, request.source);
      }
      probed.layout =
          readable(job == Job::send ? measurement(index).measured.at(0) : record.layout, record);
    }
    request.parameters.push_back(std::move(probed));
  }
  return request;
}

void DeviceProber::measure(const std::vector<std::size_t>& indices) {
  // This many pointers fit the smallest limit that OpenCL allows on a kernel's arguments.
  constexpr std::size_t batch = 24;
  std::vector<std::size_t> some;
  for (const std::size_t& index : indices) {
    some.push_back(index);
    if (some.size() == batch || &index == &indices.back())
      measure_together(std::exchange(some, {}));
  }
}

std::optional<ProbeAnswer> DeviceProber::objection_to(const Record& record) const {
  // The user's own source may switch to float on a device without double, so it is always tried.
  if (build_log_.empty()) return std::nullopt;
  if (!device_.has_double && holds_double(record.layout)) {
    return ProbeAnswer{Outcome::unsupported, "the device has no double"};
  }
  for (const std::string_view line : detail::split(build_log_, "\n")) {
    if (detail::contains(line, "error") && is_about(line, record)) {
      return ProbeAnswer{Outcome::build_failed, detail::printable(line)};
    }
  }
  return std::nullopt;
}

void DeviceProber::measure_together(const std::vector<std::size_t>& indices) {
  std::vector<std::size_t> asked;
  std::vector<KernelParameter> parameters;
  for (const std::size_t index : indices) {
    if (const std::optional<ProbeAnswer> objection = objection_to(records_->at(index))) {
      measurements_[index] = *objection;
      continue;
    }
    asked.push_back(index);
    parameters.push_back({"", Space::global, static_cast<int>(index), {}, ""});
  }
  if (asked.empty()) return;
  const ProbeAnswer answer = run_probe(request_for(Job::measure, parameters), seconds_);
  if (answer.outcome == Outcome::intact) {
    for (std::size_t i = 0; i < asked.size(); ++i) {
      measurements_[asked[i]] = {
          .measured = {restored(answer.measured.at(i), records_->at(asked[i]).layout)}};
    }
  } else if (build_log_.empty() && blames_source(answer)) {
    build_log_ = answer.detail;
    measure_together(asked);
  } else if (asked.size() > 1 && answer.outcome != Outcome::timed_out) {
    // Each struct is tried alone, so that one failure does not hide the other results.
    for (const std::size_t index : asked) measure_together({index});
  } else {
    for (const std::size_t index : asked) {
      measurements_[index] = {answer.outcome, first_error(answer.detail)};
    }
  }
}

ProbeAnswer DeviceProber::send(const std::vector<KernelParameter>& parameters) const {
  std::vector<KernelParameter> sent = parameters;
  for (KernelParameter& parameter : sent) {
    // A lone double may be a typedef that this device makes a float.
    if (parameter.record < 0 && !device_.has_double && holds_double(parameter.layout)) {
      parameter.layout = detail::scalar_layout(Scalar::f32, false);
    }
  }
  ProbeAnswer answer = run_probe(request_for(Job::send, sent), seconds_);
  if (answer.outcome == Outcome::build_failed) answer.detail = first_error(answer.detail);
  return answer;
}

}  // namespace clabi::tools
