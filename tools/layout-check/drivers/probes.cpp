#include "layout-check/drivers/probes.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "clabi/error.hpp"
#include "support/parallel.hpp"
#include "support/platform/program/child.hpp"
#include "support/platform/program/program.hpp"
#include "support/text.hpp"

namespace clabi::tools {

ProbeAnswer run_probe(const ProbeRequest& request, double seconds) {
  const ChildResult result = ask_child(this_program(), probe_argument, encode(request), seconds);
  switch (result.end) {
    case ChildResult::End::answered: return decode<ProbeAnswer>(result.text);
    case ChildResult::End::crashed: return {Outcome::crashed, result.text};
    case ChildResult::End::timed_out: return {Outcome::timed_out, result.text};
    case ChildResult::End::rejected: break;
  }
  return {Outcome::failed, result.text};
}

std::vector<DeviceEntry> find_devices(const std::string& selector) {
  constexpr double seconds = 120;
  const ProbeAnswer answer = run_probe({.subject = selector}, seconds);
  if (answer.outcome == Outcome::failed) throw DeviceError(answer.detail);
  if (answer.outcome != Outcome::intact) {
    throw DeviceError("a driver fails as it lists its devices, so repair or remove it: " +
                      answer.detail);
  }
  return answer.devices;
}

void for_each_at_once(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  detail::run_in_parallel(detail::thread_count(count, 1), [&](std::size_t /*thread*/) {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  });
}

std::string outcome_name(Outcome outcome) {
  // In the order of the enumerators.
  constexpr std::array names{"intact",      "rerouted", "wrong_values", "refused", "build_failed",
                             "unsupported", "crashed",  "timed_out",    "failed",  "not_run"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string outcome_words(Outcome outcome) {
  std::string words = outcome_name(outcome);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string first_error(const std::string& log) {
  const std::vector<std::string_view> lines = detail::split(detail::trimmed(log), "\n");
  const auto error = std::ranges::find_if(
      lines, [](auto line) { return detail::contains(detail::lower_case(line), "error"); });
  return detail::printable(error != lines.end() ? *error : lines.back());
}

}  // namespace clabi::tools
