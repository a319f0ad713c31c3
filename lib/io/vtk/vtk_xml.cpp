#include "io/vtk/vtk_xml.hpp"

#include <fmt/format.h>

#include <set>

#include "io/coordinates/axis_names.hpp"
#include "io/fields/selection.hpp"
#include "io/vtk/vtk_conventions.hpp"

namespace clabi::detail {

std::optional<std::int64_t> choose_xml_step(const VtkXmlFile& file, const XmlElement& piece,
                                            const ReadOptions& options, FieldSource& source) {
  std::set<std::int64_t> steps;
  for (const XmlElement& section : piece.children) {
    for (const XmlElement& array : section.children) {
      for (const std::int64_t step : file.time_steps(array)) steps.insert(step);
    }
  }
  if (steps.empty()) return std::nullopt;
  const std::size_t index = select_along("time", steps.size(), options, source);
  if (options.series && file.dataset().attributes.contains("TimeValues")) {
    const auto count = static_cast<std::size_t>(*steps.rbegin() + 1);
    const std::vector<double> values = file.numbers(file.dataset(), "TimeValues", count);
    for (const std::int64_t step : steps)
      source.times.values.push_back(values.at(static_cast<std::size_t>(step)));
  }
  return *std::next(steps.begin(), static_cast<std::ptrdiff_t>(index));
}

std::vector<XmlArray> list_xml_arrays(const VtkXmlFile& file, const XmlElement& piece,
                                      std::optional<std::int64_t> step, FieldSource& source) {
  std::vector<XmlArray> arrays;
  for (const Centering centering : {Centering::points, Centering::cells}) {
    const XmlElement* section = piece.child(xml_section(centering));
    if (section == nullptr) continue;
    std::set<std::string> names;
    for (const XmlElement& array : section->children) {
      if ((array.name != "DataArray" && array.name != "Array") || !file.is_at_step(array, step))
        continue;
      const std::string name = array.attribute("Name");
      const std::string type = array.attribute("type");
      if (!names.insert(name).second) {
        source.say(
            warning("array_repeated", "a further array named {} is passed over", quote(name)));
      } else if (xml_number_type(array)) {
        arrays.push_back(
            {{name, file.components(array), centering, name == section->attribute("Vectors")},
             &array});
      } else if (type != "String" && type != "Bit") {
        file.fail(array, fmt::format("{} has the unknown type {}", quote(name), quote(type)));
      }
    }
  }
  return arrays;
}

std::vector<double> xml_time(const VtkXmlFile& file) {
  std::vector<double> time;
  const XmlElement* dataset = file.root().child(file.kind());
  const XmlElement* section = dataset != nullptr ? dataset->child("FieldData") : nullptr;
  if (section == nullptr) section = file.root().child("FieldData");
  if (section == nullptr) return time;
  for (const XmlElement& array : section->children) {
    if (time.empty() && is_vtk_time(array.attribute("Name")) && xml_number_type(array))
      file.read(array, 1, copy_into(time));
  }
  return time;
}

void take_xml_declarations(const VtkXmlFile& file, AxisEvidence& evidence) {
  const XmlElement* section = file.dataset().child("FieldData");
  if (section == nullptr) return;
  for (const XmlElement& array : section->children) {
    const std::string name = array.attribute("Name");
    if (array.attribute("type") != "String" || !declares_system(name)) continue;
    take_declaration(evidence, file.text(array));
  }
}

}  // namespace clabi::detail
