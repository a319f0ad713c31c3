// The points of a VTK file, for seeds.

#include "io/vtk/legacy_file.hpp"
#include "io/vtk/vtk_formats.hpp"
#include "io/vtk/vtk_xml_file.hpp"

namespace clabi::detail {
namespace {

Message no_points() {
  return failure("no_points", "it lists no points; save the seeds as one .vtp file, or as a table");
}

void append_points(const std::vector<double>& numbers, std::vector<Point>& points) {
  for (std::size_t i = 0; i + 2 < numbers.size(); i += 3) {
    points.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
  }
}

InputFile at_first_word(const FileHead& head) {
  InputFile file = head.open_text();
  file.skip_space();
  return file;
}

}  // namespace

std::vector<Point> vtk_xml_points(const FileHead& head) {
  const VtkXmlFile file(at_first_word(head));
  std::vector<Point> points;
  for (const XmlElement& piece : file.dataset().children) {
    if (piece.name != "Piece") continue;
    const auto count = parse_integer<std::uint32_t>(trimmed(piece.attribute("NumberOfPoints")));
    if (count == 0U) continue;
    const XmlElement* section = piece.child("Points");
    if (!count || section == nullptr || section->children.empty()) throw InputError(no_points());
    const XmlElement& array = section->children.front();
    if (file.components(array) != 3) file.fail(array, "Points must have three components");
    const std::size_t size = std::size_t{3} * *count;
    std::vector<double> numbers;
    file.check(array, size);
    file.read(array, size, copy_into(numbers));
    append_points(numbers, points);
  }
  if (points.empty()) throw InputError(no_points());
  return points;
}

std::vector<Point> legacy_vtk_points(const FileHead& head) {
  LegacyFile file(at_first_word(head));
  // The version and the title come first.
  file.line();
  file.line();
  file.is_binary = file.keyword() == "binary";
  if (file.keyword() != "dataset") file.fail("expected DATASET after ASCII or BINARY");
  file.word();
  std::string word = file.keyword();
  if (word == "field") {
    file.word();
    for (std::size_t left = file.count(); left > 0; --left) {
      const std::string name(file.word());
      const std::size_t components = file.count();
      const std::size_t tuples = file.count();
      file.pass_over(name, file.keyword(), tuples, components);
    }
    word = file.keyword();
  }
  if (word != "points") throw InputError(no_points());
  const std::size_t count = file.count();
  const auto stored = file.pass_over("POINTS", file.keyword(), count, 3);
  std::vector<double> numbers;
  if (stored) file.read_stored(*stored, "POINTS", copy_into(numbers));
  std::vector<Point> points;
  append_points(numbers, points);
  if (points.empty()) throw InputError(no_points());
  return points;
}

}  // namespace clabi::detail
