#include "layout-check/report/text_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "layout-check/drivers/probes.hpp"
#include "layout-check/report/table.hpp"
#include "layout-check/sources/pairing.hpp"
#include "layout-check/sources/special_members.hpp"
#include "layout/leaves.hpp"
#include "layout/member_rows.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

using detail::Difference;
using detail::MemberRow;
using Rows = std::vector<MemberRow>;

/// A member's offset, size, type and name. A typedef is shown with the type that it stands for.
TableRow cells_of(const MemberRow* row, const Record& record) {
  if (row == nullptr) return {"", "", "", ""};
  std::string type = detail::describe_type(row->layout());
  const MemberFacts* facts = facts_at(record, row->path);
  if (facts != nullptr && facts->spelling.find('(') == std::string::npos &&
      facts->spelling != type) {
    const bool is_plain = !row->has_members() && facts->special == SpecialType::none &&
                          !facts->spelling.ends_with(type) &&
                          !facts->spelling.starts_with("unsigned");
    type = is_plain ? fmt::format("{} = {}", facts->spelling, type) : facts->spelling;
  }
  return {fmt::format("{:6}", row->offset), fmt::format("{:4}", row->layout().size), type,
          row->path};
}

std::string mark_of(const MemberRow* ours, const MemberRow* theirs, const Comparison& comparison) {
  for (const Difference& difference : comparison.differences) {
    for (const MemberRow* row : {ours, theirs}) {
      if (row != nullptr && std::ranges::count(difference.members, row->path) > 0) {
        return difference.is_error ? "!" : "~";
      }
    }
  }
  return "";
}

bool has_ahead(Rows::const_iterator from, const Rows& rows, const std::string& path) {
  return std::any_of(from, rows.end(), [&](const MemberRow& row) { return row.path == path; });
}

/// Whether a difference starts at this member. The members that only move with it do not count.
bool starts_difference(const MemberRow* row, const Comparison& comparison) {
  return row != nullptr && std::ranges::any_of(comparison.differences, [&](auto& difference) {
           const std::size_t count = std::min<std::size_t>(difference.members.size(), 2);
           return std::ranges::count(std::span(difference.members).first(count), row->path) > 0;
         });
}

/// Replaces each long run of rows that are not `wanted` by one row of dots.
std::vector<TableRow> abridged(const std::vector<TableRow>& table,
                               const std::set<std::size_t>& wanted) {
  constexpr std::size_t longest_kept_run = 3;
  std::vector<TableRow> kept;
  std::size_t next = 0;
  for (const std::size_t index : wanted) {
    if (index - next > longest_kept_run) {
      kept.push_back({"", "   ...", "", "", "", "|", "   ..."});
      next = index;
    }
    while (next <= index) kept.push_back(table.at(next++));
  }
  return kept;
}

/// Members of one name share a line where their order allows. Others are lined up by offset.
void print_side_by_side(const Comparison& comparison, const Record& device, bool verbose) {
  const Rows host_rows = detail::member_rows(comparison.host.layout);
  const Rows device_rows = detail::member_rows(comparison.device_layout);
  std::vector<TableRow> table{{"", "offset", "size", "host", "", "|", "offset", "size", "device"}};
  std::set<std::size_t> wanted{0};
  auto ours = host_rows.begin();
  auto theirs = device_rows.begin();
  while (ours != host_rows.end() || theirs != device_rows.end()) {
    bool take_ours = ours != host_rows.end();
    bool take_theirs = theirs != device_rows.end();
    if (take_ours && take_theirs && ours->path != theirs->path) {
      const bool ours_waits = has_ahead(theirs, device_rows, ours->path);
      const bool theirs_waits = has_ahead(ours, host_rows, theirs->path);
      take_ours = ours_waits == theirs_waits ? ours->offset <= theirs->offset : theirs_waits;
      take_theirs = ours_waits == theirs_waits ? theirs->offset <= ours->offset : ours_waits;
    }
    const MemberRow* left = take_ours ? &*ours++ : nullptr;
    const MemberRow* right = take_theirs ? &*theirs++ : nullptr;
    if (starts_difference(left, comparison) || starts_difference(right, comparison)) {
      // The member before a difference is often its cause.
      wanted.insert({table.size() - 1, table.size()});
    }
    TableRow& line = table.emplace_back(TableRow{mark_of(left, right, comparison)});
    std::ranges::copy(cells_of(left, comparison.host), std::back_inserter(line));
    line.emplace_back("|");
    std::ranges::copy(cells_of(right, device), std::back_inserter(line));
  }
  const std::size_t on_host = comparison.host.layout.size;
  const std::size_t on_device = comparison.device_layout.size;
  table.push_back({on_host == on_device ? " " : "!", "", fmt::format("{:4}", on_host), "in all", "",
                   "|", "", fmt::format("{:4}", on_device), "in all"});
  wanted.insert(table.size() - 1);
  print_table(verbose ? table : abridged(table, wanted));
}

void print_comparison(const Comparison& comparison, const Record& device, bool verbose) {
  const std::string devices =
      comparison.devices.empty() ? "as clang expects it; no device measured it"
                                 : fmt::format("on device {}", fmt::join(comparison.devices, ", "));
  fmt::print("  host: {} ({}) for {}\n  device: {} ({}) {}\n", comparison.host.names.front(),
             place_of(comparison.host), comparison.target, device.names.front(), place_of(device),
             devices);
  print_side_by_side(comparison, device, verbose);
  for (const Difference& difference : comparison.differences) {
    fmt::print("  {}: {}\n", difference.is_error ? "error" : "note", difference.message);
    if (!difference.fix.empty()) fmt::print("    fix: {}\n", difference.fix);
  }
}

void print_remarks(const std::vector<std::string>& notes, const std::vector<Omission>& omissions,
                   const char* indent) {
  for (const std::string& note : notes) fmt::print("{}note: {}\n", indent, note);
  for (const Omission& omission : omissions)
    fmt::print("{}not checked: {}\n", indent, omission.reason);
}

/// What follows the verdict on the one line of a struct whose layouts agree.
std::string describe_agreement(const StructReport& report) {
  constexpr std::size_t most_names = 4;
  std::vector<std::string> noted;
  for (const Comparison& comparison : report.comparisons) {
    for (const Difference& note : comparison.differences) {
      if (std::ranges::count(noted, note.members.back()) == 0) noted.push_back(note.members.back());
    }
  }
  if (noted.size() > most_names) {
    noted[most_names - 1] = fmt::format("and {} more", noted.size() - most_names + 1);
    noted.resize(most_names);
  }
  const Comparison& first = report.comparisons.front();
  return fmt::format(" ({} bytes{}{}{})", first.device_layout.size,
                     first.devices.empty() ? "; clang expects the sides to agree" : "",
                     noted.empty() ? "" : "; notes on ", fmt::join(noted, ", "));
}

void print_struct(const StructReport& report, bool verbose) {
  const bool is_brief = !verbose && !report.comparisons.empty() &&
                        std::ranges::all_of(report.comparisons, &Comparison::agrees);
  fmt::print("struct {}: {}{}\n", report.device.names.front(), report.verdict(),
             is_brief ? describe_agreement(report) : "");
  for (const Comparison& comparison : report.comparisons) {
    if (verbose || !comparison.agrees()) print_comparison(comparison, report.device, verbose);
  }
  print_remarks(report.notes, report.omissions, "  ");
}

/// The summary counts the trips that arrived or did not run, and a struct says why none did.
void print_trips(const std::vector<Trip>& trips, bool verbose) {
  const Trip* before = nullptr;
  for (const Trip& trip : trips) {
    if (!verbose && (trip.outcome == Outcome::intact || trip.outcome == Outcome::not_run)) continue;
    if (before == nullptr || before->signature != trip.signature) {
      const std::size_t others = trip.kernels.size() - 1;
      fmt::print("\nkernel {}({}){}\n", trip.kernels.front(), trip.signature,
                 others > 0 ? fmt::format(" and {} more like it", others) : "");
    }
    fmt::print("  device {}: {}{}{}\n", trip.device, outcome_words(trip.outcome),
               trip.detail.empty() ? "" : ": ", trip.detail);
    if (!trip.fix.empty()) fmt::print("    fix: {}\n", trip.fix);
    before = &trip;
  }
}

void print_summary(const SourceReport& report) {
  const auto counted = [](const auto& items, const auto& name_of) {
    std::map<std::string, std::size_t> counts;
    for (const auto& item : items) ++counts[name_of(item)];
    std::vector<std::string> parts;
    for (const auto& [name, count] : counts) parts.push_back(fmt::format("{} {}", name, count));
    return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ", "));
  };
  const ExitStatus status = report.status();
  fmt::print("\n{}. Structs: {}. Trips: {}.\n",
             status == done               ? "Passed"
             : status == layouts_disagree ? "Failed"
                                          : "Could not check",
             counted(report.structs, [](const StructReport& each) { return each.verdict(); }),
             counted(report.trips, [](const Trip& each) { return outcome_words(each.outcome); }));
}

std::string cell_text(const ShapeResult& result) {
  const std::string plain = outcome_words(result.plain.outcome);
  return result.remedy() == "ok" ? plain : fmt::format("{}; clabi {}", plain, result.remedy());
}

void print_details(const ShapeResult& result) {
  const auto print = [&](const char* way, const ProbeAnswer& answer) {
    fmt::print("  {} on device {}, {}: {}\n", result.shape->name, result.device.index, way,
               fmt::join(detail::split(answer.detail, "\n"), " "));
  };
  if (!arrived(result.plain)) print("plainly", result.plain);
  if (result.remedy() == "fails") print("with clabi", result.through_clabi);
}

}  // namespace

void print_text(const ShapeReport& report) {
  std::vector<TableRow> rows{{"shape", "passed by value"}};
  for (const DeviceEntry& device : report.devices) {
    fmt::print("device {}: {}\n", device.index, device.description);
    rows.front().push_back(fmt::format("device {}", device.index));
  }
  for (const ShapeResult& result : report.results) {
    if (rows.back().size() == rows.front().size()) {
      rows.push_back({result.shape->name, result.shape->description});
    }
    rows.back().push_back(cell_text(result));
  }
  fmt::print("\nWhat each driver does with a plain hand-written declaration:\n\n");
  print_table(rows);
  fmt::print("\n");
  for (const ShapeResult& result : report.results) print_details(result);
  fmt::print("\n{}\n", report.status() == done
                           ? "With clabi, every shape arrives intact or is refused with a reason."
                           : "With clabi, some shapes did not arrive or could not be checked.");
}

void print_text(const SourceReport& report, bool verbose) {
  for (const DeviceEntry& device : report.devices) {
    fmt::print("device {}: {}\n", device.index, device.description);
  }
  print_remarks(report.notes, report.omissions, "");
  // The structs that agree come first, one a line, so that the rest ends up next to the summary.
  const auto takes_one_line = [&](const StructReport& each) {
    return !verbose && each.verdict() == "agrees";
  };
  if (std::ranges::any_of(report.structs, takes_one_line)) fmt::print("\n");
  bool hides_notes = false;
  for (const StructReport& each : report.structs) {
    if (!takes_one_line(each)) continue;
    print_struct(each, verbose);
    for (const Comparison& one : each.comparisons) hides_notes |= !one.differences.empty();
  }
  if (hides_notes) fmt::print("--verbose spells out these notes.\n");
  for (const StructReport& each : report.structs) {
    if (takes_one_line(each)) continue;
    fmt::print("\n");
    print_struct(each, verbose);
  }
  print_trips(report.trips, verbose);
  print_summary(report);
}

void print_text(const std::vector<Reading>& platforms) {
  for (const Reading& platform : platforms) {
    for (const Record& record : platform.records) {
      fmt::print("struct {} ({}) for {}: {} bytes, aligned to {}\n", record.names.front(),
                 place_of(record), platform.target, record.layout.size, record.layout.alignment);
      std::vector<TableRow> table{{"offset", "size", "type", "member"}};
      for (const MemberRow& row : detail::member_rows(record.layout)) {
        table.push_back(cells_of(&row, record));
      }
      print_table(table);
      fmt::print("\n");
    }
  }
}

}  // namespace clabi::tools
