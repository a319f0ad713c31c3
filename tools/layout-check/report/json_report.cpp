#include "layout-check/report/json_report.hpp"

#include <nlohmann/json.hpp>

#include "layout-check/drivers/probes.hpp"
#include "layout-check/sources/special_members.hpp"
#include "layout/leaves.hpp"
#include "layout/member_rows.hpp"

namespace clabi::tools {
namespace {

using Json = nlohmann::ordered_json;

template <class Items, class Convert>
Json list_of(const Items& items, const Convert& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json device_json(const DeviceEntry& device) {
  return {{"index", device.index}, {"description", device.description}};
}

Json answer_json(const ProbeAnswer& answer) {
  return {{"outcome", outcome_name(answer.outcome)}, {"detail", answer.detail}};
}

Json reasons_json(const std::vector<Omission>& omissions) {
  return list_of(omissions, [](const Omission& omission) { return omission.reason; });
}

Json layout_json(const Record& record, const Layout& layout) {
  const auto member_json = [&](const detail::MemberRow& row) {
    const MemberFacts* facts = facts_at(record, row.path);
    return Json{{"name", row.path},
                {"offset", row.offset},
                {"size", row.layout().size},
                {"type", detail::describe_type(row.layout())},
                {"declared", facts != nullptr ? facts->spelling : ""}};
  };
  return {{"name", record.names.front()},
          {"file", record.file},
          {"line", record.line},
          {"size", layout.size},
          {"members", list_of(detail::member_rows(layout), member_json)}};
}

Json difference_json(const detail::Difference& difference) {
  return {{"severity", difference.is_error ? "error" : "note"},
          {"members", difference.members},
          {"message", difference.message},
          {"fix", difference.fix}};
}

Json struct_json(const StructReport& report) {
  const auto comparison_json = [&](const Comparison& each) {
    return Json{{"target", each.target},
                {"devices", each.devices},
                {"agrees", each.agrees()},
                {"host", layout_json(each.host, each.host.layout)},
                {"device", layout_json(report.device, each.device_layout)},
                {"differences", list_of(each.differences, difference_json)}};
  };
  return {{"name", report.device.names.front()},
          {"verdict", report.verdict()},
          {"comparisons", list_of(report.comparisons, comparison_json)},
          {"notes", report.notes},
          {"not_checked", reasons_json(report.omissions)}};
}

Json trip_json(const Trip& trip) {
  return {{"kernels", trip.kernels}, {"signature", trip.signature},
          {"device", trip.device},   {"outcome", outcome_name(trip.outcome)},
          {"detail", trip.detail},   {"fix", trip.fix}};
}

}  // namespace

void print_as_json(const ShapeReport& report) {
  const auto result_json = [](const ShapeResult& result) {
    return Json{{"shape", result.shape->name},
                {"description", result.shape->description},
                {"device", result.device.index},
                {"plain", answer_json(result.plain)},
                {"clabi", answer_json(result.through_clabi)},
                {"remedy", result.remedy()}};
  };
  print_json({{"status", report.status()},
              {"devices", list_of(report.devices, device_json)},
              {"shapes", list_of(report.results, result_json)}});
}

void print_as_json(const SourceReport& report) {
  print_json({{"status", report.status()},
              {"devices", list_of(report.devices, device_json)},
              {"structs", list_of(report.structs, struct_json)},
              {"trips", list_of(report.trips, trip_json)},
              {"notes", report.notes},
              {"not_checked", reasons_json(report.omissions)}});
}

void print_as_json(const std::vector<Reading>& platforms, const std::string& declarations) {
  const auto platform_json = [](const Reading& platform) {
    return Json{{"target", platform.target},
                {"structs", list_of(platform.records, [](const Record& record) {
                   return layout_json(record, record.layout);
                 })}};
  };
  Json json{{"status", done}, {"platforms", list_of(platforms, platform_json)}};
  if (!declarations.empty()) json["declarations"] = declarations;
  print_json(json);
}

void print_error_as_json(ExitStatus status, const std::string& message) {
  print_json({{"status", status}, {"error", message}});
}

}  // namespace clabi::tools
