#include "trace/team/load_balancer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clabi::detail {
namespace {

double per_second(std::size_t seeds, double seconds) {
  return static_cast<double>(seeds) / std::max(seconds, 1e-9);
}

}  // namespace

LoadBalancer::LoadBalancer(std::size_t seed_count, std::span<const BatchSize> batch_sizes)
    : undealt_{0, seed_count} {
  for (const BatchSize& batch_size : batch_sizes) members_.push_back({batch_size});
}

SeedRun LoadBalancer::begin(Member& member, SeedRun run, double now, bool has_taken_over) {
  member.run_length = run.count;
  member.start = now;
  member.has_taken_over = has_taken_over;
  return member.left = run;
}

std::size_t LoadBalancer::run_length_for(const Member& member) const {
  if (member.speed == 0) return member.batch_size.least_seeds;
  double joint_speed = 0;
  double seconds = HUGE_VAL;
  for (const Member& each : members_) {
    if (each.speed == 0) continue;
    joint_speed += each.speed;
    // The lines of later runs wait in memory while this one lasts.
    seconds = std::min(seconds,
                       static_cast<double>(each.batch_size.bytes) / bytes_per_seed_ / each.speed);
  }
  seconds = std::min(seconds, static_cast<double>(undealt_.count) / joint_speed / 2);
  // A short run says little about the seeds that follow it.
  const std::size_t trusted = 16 * std::max(member.run_length, member.batch_size.least_seeds);
  return std::clamp(static_cast<std::size_t>(member.speed * seconds), member.batch_size.least_seeds,
                    trusted);
}

std::optional<SeedRun> LoadBalancer::deal(std::size_t member, double now,
                                          std::optional<std::size_t> only_from) {
  if (const auto found = only_from ? put_aside_.find(*only_from) : put_aside_.begin();
      found != put_aside_.end()) {
    const SeedRun run{found->first, found->second};
    put_aside_.erase(found);
    return begin(members_[member], run, now, false);
  }
  if (undealt_.count == 0 || only_from) return std::nullopt;
  const SeedRun run{undealt_.first, std::min(run_length_for(members_[member]), undealt_.count)};
  undealt_ = {run.first + run.count, undealt_.count - run.count};
  return begin(members_[member], run, now, false);
}

std::optional<SeedRun> LoadBalancer::take_over(std::size_t member, double now,
                                               std::optional<std::size_t> only_from) {
  Member& idle = members_[member];
  for (Member& busy : members_) {
    if (&busy == &idle || busy.left.count == 0 || busy.paused_at || busy.has_taken_over) continue;
    if (only_from && busy.left.first != *only_from) continue;
    const double elapsed = now - busy.start;
    const double best_case = per_second(busy.run_length, elapsed);
    const double speed = busy.speed > 0 ? std::min(busy.speed, best_case) : best_case;
    // A run that is overdue is taken to need as long again as it is late.
    const double due = busy.speed > 0 ? static_cast<double>(busy.run_length) / busy.speed : 0;
    if (idle.speed < 2 * speed || idle.speed < per_second(busy.left.count, std::abs(due - elapsed)))
      continue;
    busy.speed = speed;
    ++busy.losses_in_a_row;
    if (idle.left.count > 0) put_aside_.emplace(idle.left.first, idle.left.count);
    return begin(idle, std::exchange(busy.left, {}), now, true);
  }
  return std::nullopt;
}

void LoadBalancer::report(std::size_t member, std::size_t count, std::size_t bytes, double now) {
  Member& own = members_[member];
  own.left = {own.left.first + count, own.left.count - count};
  own.losses_in_a_row = 0;
  bytes_per_seed_ = std::max(1.0, static_cast<double>(bytes) / static_cast<double>(count));
  // A run that was sized for another device says too little of this device's speed.
  if (!own.has_taken_over) own.speed = per_second(own.run_length - own.left.count, now - own.start);
}

void LoadBalancer::pause(std::size_t member, double now) { members_[member].paused_at = now; }

void LoadBalancer::resume(std::size_t member, double now) {
  Member& own = members_[member];
  own.start += now - std::exchange(own.paused_at, std::nullopt).value_or(now);
}

}  // namespace clabi::detail
