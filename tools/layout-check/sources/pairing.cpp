#include "layout-check/sources/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "layout-check/sources/reading.hpp"
#include "layout-check/struct_names.hpp"

namespace clabi::tools {
namespace {

using Candidates = std::vector<const Record*>;

/// The host's structs with this name. Those that share a layout count as one.
Candidates candidates_for(const std::string& name, unsigned line, const Reading& host) {
  Candidates found;
  for (const Record& record : host.records) {
    const auto is_alike = [&](const Record* other) {
      return other->layout.members == record.layout.members &&
             other->layout.size == record.layout.size &&
             other->problems.empty() == record.problems.empty();
    };
    if (has_name(record, name) && (line == 0 || record.line == line) &&
        std::ranges::none_of(found, is_alike)) {
      found.push_back(&record);
    }
  }
  return found;
}

std::string list_choices(const Candidates& candidates, const std::string& name,
                         const std::string& device) {
  std::string text =
      fmt::format("the host has {} structs named {}; choose with", candidates.size(), name);
  for (const Record* each : candidates) {
    const std::string& full = each->names.front();
    const bool is_unique = std::ranges::count_if(candidates, [&](const Record* other) {
                             return has_name(*other, full);
                           }) == 1;
    text += fmt::format("\n    --struct {}{}={}  ({})", full,
                        is_unique ? "" : fmt::format("@{}", each->line), device, place_of(*each));
  }
  return text;
}

/// Whether most of the device's members have a namesake in `host`.
bool resembles(const Record& host, const Record& device) {
  const auto shared = std::ranges::count_if(device.layout.members, [&](const Member& member) {
    return std::ranges::count(host.layout.members, member.name, &Member::name) > 0;
  });
  return 2 * static_cast<std::size_t>(shared) > device.layout.members.size();
}

/// Chooses by the members' names alone. Taking the layout that fits best would hide a mismatch.
Pairing choose(const Candidates& candidates, const std::string& name, const Record& device) {
  if (candidates.size() == 1) return {candidates, ""};
  Candidates likely = candidates;
  std::erase_if(likely, [&](const Record* each) { return !resembles(*each, device); });
  if (likely.size() != 1) return {{}, list_choices(candidates, name, device.names.front()), true};
  return {likely, fmt::format("of the host's {} structs named {}, only {} has these members",
                              candidates.size(), name, likely.front()->names.front())};
}

}  // namespace

bool has_name(const Record& record, const std::string& name) {
  return std::ranges::any_of(record.names, [&](auto& each) { return name_matches(each, name); });
}

std::string place_of(const Record& record) {
  return fmt::format("{}:{}", record.file, record.line);
}

const Record& named_host(const NamedPair& pair, const Reading& host) {
  Candidates candidates = candidates_for(pair.host, pair.line, host);
  if (candidates.empty()) {
    throw InputError(fmt::format(
        "the host's files define no struct {}{}; correct --struct, or add its file with --host{}",
        pair.host, pair.line > 0 ? fmt::format(" on line {}", pair.line) : "",
        describe_trouble(host)));
  }
  if (candidates.size() > 1) throw InputError(list_choices(candidates, pair.host, pair.device));
  return *candidates.front();
}

Pairing find_hosts(const Record& device, const Reading& host, const std::vector<NamedPair>& pairs) {
  Pairing named;
  for (const NamedPair& pair : pairs) {
    if (has_name(device, pair.device)) named.hosts.push_back(&named_host(pair, host));
  }
  if (!named.hosts.empty()) return named;
  for (const std::string& name : device.names) {
    const Candidates candidates = candidates_for(name, 0, host);
    if (!candidates.empty()) return choose(candidates, name, device);
  }
  return {{},
          fmt::format("the host has no struct of this name\n  fix: add its file with --host or the "
                      "macro that enables it with --host-flags; pair it with --struct HOST={0}; "
                      "or, if the host never touches it, use --ignore {0}",
                      device.names.front())};
}

}  // namespace clabi::tools
