#include "streamlines/ranks/world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "clabi/error.hpp"
#include "support/platform/process.hpp"
#include "support/platform/program/resources.hpp"

namespace clabi::tools {
namespace {

/// The `text` of each rank on this rank's node.
std::vector<std::string> gather_in_node(const World& world, const std::string& text) {
  const std::string host = mpi::detail::host_name() + '\n';
  std::vector<std::string> texts;
  for (const std::string& told : world.gather([&] { return host + text; })) {
    if (told.starts_with(host)) texts.push_back(told.substr(host.size()));
  }
  return texts;
}

}  // namespace

void require_same_command(const World& world, const std::vector<std::string>& words) {
  std::string own;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string flag = words[i].substr(0, words[i].find('='));
    if (flag != "--device" && flag != "--memory-limit") {
      own += ' ' + words[i];
    } else if (flag == words[i]) {
      ++i;
    }
  }
  const std::string first = world.broadcast(own, 0);
  world.together([&] {
    if (own == first) return;
    throw InputError(fmt::format(
        "the ranks share one job, but this one was given `{} ` and rank 0 `{} `. Give all the "
        "same arguments, or set CLABI_MPI=0 if each rank has a job of its own",
        own, first));
  });
}

void set_driver_threads(std::size_t count) {
  // PoCL 3 reads the first, and later versions the second.
  constexpr std::array variables{"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"};
  if (std::ranges::any_of(variables, [](const char* name) { return std::getenv(name) != nullptr; }))
    return;
  for (const char* variable : variables)
    detail::set_variable(variable, std::to_string(count).c_str());
}

std::size_t share_cores(const World& world) {
  std::string own;
  for (const bool is_allowed : allowed_cores()) own += is_allowed ? '1' : '0';
  std::set<std::size_t> all;
  std::size_t rivals = 0;
  for (const std::string& other : gather_in_node(world, own)) {
    bool overlaps = false;
    for (std::size_t core = 0; core < other.size(); ++core) {
      if (other[core] != '1') continue;
      all.insert(core);
      overlaps |= core < own.size() && own[core] == '1';
    }
    if (overlaps) ++rivals;
  }
  const auto own_count = static_cast<std::size_t>(std::ranges::count(own, '1'));
  // A rank that knows its cores is its own rival.
  if (rivals > 0) set_driver_threads(std::max<std::size_t>(1, own_count / rivals));
  return all.size();
}

std::size_t count_users(const World& world, const Device& device) {
  const std::vector<Device> all = Device::all();
  const std::string own =
      std::to_string(std::ranges::find(all, device.id(), &Device::id) - all.begin());
  return static_cast<std::size_t>(std::ranges::count(gather_in_node(world, own), own));
}

}  // namespace clabi::tools
