#include "layout-check/sources/source_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "layout-check/drivers/device_prober.hpp"
#include "layout-check/drivers/probes.hpp"
#include "layout-check/drivers/trips.hpp"
#include "layout-check/sources/pairing.hpp"
#include "layout-check/sources/reading.hpp"
#include "layout-check/sources/special_members.hpp"

namespace clabi::tools {
namespace {

struct HostSide {
  std::string target;
  const Record* record;
};

void add_once(std::vector<std::string>& texts, const std::string& text) {
  if (std::ranges::count(texts, text) == 0) texts.push_back(text);
}

void add_once(std::vector<Omission>& omissions, const Omission& omission) {
  if (std::ranges::count(omissions, omission.reason, &Omission::reason) == 0)
    omissions.push_back(omission);
}

class SourceCheck {
 public:
  explicit SourceCheck(const Arguments& a) : a_(a), kernels_(read_kernels(a)) {}

  SourceReport run() && {
    drop_ignored();
    require_something_to_check();
    read_hosts();
    note_trouble("the kernel files", kernels_);
    note_trouble("the host files", hosts_.front());
    for (const Reading& host : hosts_) {
      if (host.missing_includes == hosts_.front().missing_includes) continue;
      note_missing_includes("for " + host.target + " the host files", host);
    }
    report_unknown_parameters();
    for (const Record& record : kernels_.records) pair(record);
    if (std::ranges::all_of(sides_, &std::vector<HostSide>::empty)) {
      report_.omissions.push_back(
          {bad_input, "no struct could be compared, so nothing was checked"});
      return std::move(report_);
    }
    measure();
    for (std::size_t i = 0; i < sides_.size(); ++i) compare(i);
    report_.trips = make_trips(kernels_.kernels, report_.structs, probers_);
    return std::move(report_);
  }

 private:
  bool is_ignored(const std::string& name) const {
    return std::ranges::count(a_.ignored, name) > 0;
  }

  bool is_named(const Record& record) const {
    return std::ranges::any_of(a_.pairs, [&](auto& each) { return has_name(record, each.device); });
  }

  /// With --struct the user has said what matters, so the rest may go unpaired.
  ExitStatus unpaired_status() const { return a_.pairs.empty() ? bad_input : done; }

  /// Keeps the records that --struct names or a remaining kernel takes.
  void drop_ignored() {
    std::erase_if(kernels_.kernels, [&](auto& kernel) { return is_ignored(kernel.name); });
    std::vector<Record> kept;
    for (std::size_t i = 0; i < kernels_.records.size(); ++i) {
      const Record& record = kernels_.records[i];
      const bool ignored =
          std::ranges::any_of(record.names, [&](auto& n) { return is_ignored(n); });
      bool is_used = is_named(record);
      for (KernelSignature& kernel : kernels_.kernels) {
        for (KernelParameter& parameter : kernel.parameters) {
          if (parameter.record != static_cast<int>(i)) continue;
          is_used = true;
          parameter.record = ignored ? -1 : static_cast<int>(kept.size());
          if (ignored) parameter.space = Space::other;
        }
      }
      if (is_used && !ignored) kept.push_back(record);
    }
    kernels_.records = std::move(kept);
  }

  void require_something_to_check() const {
    require_named_structs(a_, kernels_);
    if (!kernels_.records.empty()) return;
    throw InputError(fmt::format(
        "nothing to check: {}. Give the files and macros that the kernels need with --kernel and "
        "--kernel-flags, or name a struct with --struct{}",
        kernels_.kernels.empty() ? "no kernel was found" : "no kernel takes a struct",
        describe_trouble(kernels_)));
  }

  void read_hosts() {
    std::vector<std::string> wanted;
    for (const NamedPair& each : a_.pairs) wanted.push_back(each.host);
    for (const Record& record : kernels_.records) {
      wanted.insert(wanted.end(), record.names.begin(), record.names.end());
    }
    hosts_.resize(1 + a_.targets.size());
    for_each_at_once(hosts_.size(), [&](std::size_t i) {
      hosts_[i] = read_host(a_, i == 0 ? "" : a_.targets[i - 1], wanted);
    });
  }

  void note_missing_includes(const std::string& files, const Reading& reading) {
    if (reading.missing_includes.empty()) return;
    report_.notes.push_back(fmt::format(
        "{} were read without {}; if a macro there bears on a struct, add its folder with -I",
        files, fmt::join(reading.missing_includes, ", ")));
  }

  void note_trouble(const std::string& files, const Reading& reading) {
    note_missing_includes(files, reading);
    if (reading.errors.empty()) return;
    report_.notes.push_back(fmt::format("{} do not compile; error 1 of {} is {}", files,
                                        reading.errors.size(), reading.errors.front()));
  }

  /// A parameter of an unknown type may be a struct, which would go unchecked.
  void report_unknown_parameters() {
    for (const KernelSignature& kernel : kernels_.kernels) {
      const auto unknown = std::ranges::find_if(kernel.parameters, [](const KernelParameter& each) {
        return !each.problem.empty() && each.space != Space::local;
      });
      if (unknown == kernel.parameters.end()) continue;
      report_.omissions.push_back(
          {unpaired_status(),
           fmt::format(
               "parameter {} of kernel {}: {}. Add the file or macro that defines its type, "
               "or use --ignore {}{}",
               unknown->name, kernel.name, unknown->problem, kernel.name,
               describe_missing_includes(kernels_))});
    }
  }

  static bool is_sound(const Record& record, const Reading& reading, std::string_view side,
                       StructReport& report) {
    if (record.problems.empty()) return true;
    report.is_invalid = true;
    add_once(
        report.omissions,
        {bad_input, fmt::format("the {0}'s {1} cannot be laid out:\n    {2}{3}\n  fix: supply "
                                "what it needs with -I, --{0}-flags or an earlier --{0}",
                                side, record.names.front(), fmt::join(record.problems, "\n    "),
                                describe_missing_includes(reading))});
    return false;
  }

  void pair(const Record& device) {
    StructReport& report = report_.structs.emplace_back();
    std::vector<HostSide>& sides = sides_.emplace_back();
    report.device = device;
    if (!is_sound(device, kernels_, "kernel", report)) return;
    for (const Reading& host : hosts_) {
      const Pairing pairing = find_hosts(device, host, a_.pairs);
      if (pairing.hosts.empty()) {
        const bool only_here = !sides.empty();
        add_once(report.omissions,
                 {only_here || pairing.is_ambiguous ? bad_input : unpaired_status(),
                  (only_here ? "for " + host.target + ", " : "") + pairing.remark});
      } else if (!pairing.remark.empty()) {
        add_once(report.notes, pairing.remark);
      }
      for (const Record* record : pairing.hosts) {
        if (is_sound(*record, host, "host", report)) sides.push_back({host.target, record});
      }
    }
  }

  void measure() {
    try {
      report_.devices = find_devices(a_.device);
    } catch (const DeviceError& error) {
      report_.omissions.push_back({failure, error.what()});
    }
    std::vector<std::size_t> paired;
    for (std::size_t i = 0; i < sides_.size(); ++i) {
      if (!sides_[i].empty()) paired.push_back(i);
    }
    for (const DeviceEntry& device : report_.devices) {
      probers_.emplace_back(device, own_source(a_), kernels_.records, a_.timeout);
    }
    for_each_at_once(probers_.size(), [&](std::size_t i) { probers_[i].measure(paired); });
    for (const DeviceProber& prober : probers_) {
      if (prober.build_log().empty()) continue;
      report_.notes.push_back(fmt::format(
          "device {} cannot build the kernel files, so it was given only the structs, as clang "
          "read them. It says: {}",
          prober.device().index, first_error(prober.build_log())));
    }
  }

  Usage usage_of(std::size_t index) const {
    Usage usage;
    for (const KernelSignature& kernel : kernels_.kernels) {
      for (const KernelParameter& each : kernel.parameters) {
        usage.by_value |= each.record == static_cast<int>(index) && each.space == Space::value;
      }
    }
    usage.may_share_pointers = std::ranges::any_of(a_.kernel_flags, [](const std::string& flag) {
      return flag.starts_with("-cl-std=") && !flag.starts_with("-cl-std=CL1");
    });
    return usage;
  }

  /// One comparison, still without a host, for each layout that the devices gave.
  std::vector<Comparison> group_devices(std::size_t index) {
    StructReport& report = report_.structs[index];
    std::vector<Comparison> groups;
    for (const DeviceProber& prober : probers_) {
      const ProbeAnswer& answer = prober.measurement(index);
      if (answer.outcome != Outcome::intact) {
        report.omissions.push_back(
            {failure, fmt::format("on device {}, {}: {}", prober.device().index,
                                  outcome_words(answer.outcome), answer.detail)});
        continue;
      }
      auto group = std::ranges::find(groups, answer.measured.at(0), &Comparison::device_layout);
      if (group == groups.end()) group = groups.insert(group, {"", {}, {}, answer.measured[0], {}});
      group->devices.push_back(prober.device().index);
    }
    if (groups.empty()) groups.push_back({"", {}, {}, report.device.layout, {}});
    return groups;
  }

  void add_differences(Comparison& comparison, const Record& device, Usage usage) const {
    const auto differences = [&](detail::Signs signs) {
      return compare_records(comparison.host, device, comparison.device_layout, usage, signs);
    };
    comparison.differences = differences(detail::Signs::may_differ);
    comparison.agrees_but_for_sign = comparison.agrees();
    if (a_.ignore_sign) return;
    comparison.differences = differences(detail::Signs::must_match);
    for (detail::Difference& each : comparison.differences) {
      if (!each.is_error || !comparison.agrees_but_for_sign) continue;
      each.fix += "; only the sign differs, which --ignore-sign accepts";
    }
  }

  void compare(std::size_t index) {
    if (sides_[index].empty()) return;
    StructReport& report = report_.structs[index];
    const std::vector<Comparison> groups = group_devices(index);
    for (const HostSide& side : sides_[index]) {
      for (Comparison comparison : groups) {
        comparison.target = side.target;
        comparison.host = *side.record;
        add_differences(comparison, report.device, usage_of(index));
        report.comparisons.push_back(std::move(comparison));
      }
    }
  }

  const Arguments& a_;
  Reading kernels_;
  /// The host files as read for this machine, and then for each target.
  std::vector<Reading> hosts_;
  /// For each of the kernels' records, what it is to be compared with.
  std::vector<std::vector<HostSide>> sides_;
  std::vector<DeviceProber> probers_;
  SourceReport report_;
};

}  // namespace

SourceReport check_sources(const Arguments& a) { return SourceCheck(a).run(); }

}  // namespace clabi::tools
