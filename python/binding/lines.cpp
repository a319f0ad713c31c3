#include "call.hpp"
#include "clabi/io/picture.hpp"
#include "clabi/io/write.hpp"
#include "field/seeds/field_seeds.hpp"

namespace clabi::python {
namespace {

using Lines = nb::pointer_and_handle<Streamlines>;

/// A table of the lines' own memory, which keeps them alive.
template <class Number>
auto table(const Lines& lines, const Number* first, std::size_t rows, std::size_t columns) {
  return nb::ndarray<nb::numpy, const Number>(first, {rows, columns}, lines.h);
}

template <class Number>
auto summary_column(Lines lines, std::size_t offset) {
  static_assert(sizeof(LineSummary) % sizeof(Number) == 0);
  return nb::ndarray<nb::numpy, const Number>(
      reinterpret_cast<const Number*>(std::as_bytes(lines.p->summaries()).data() + offset),
      {lines.p->size()}, lines.h, {sizeof(LineSummary) / sizeof(Number)});
}

template <class Number>
void bind_summary(nb::class_<Streamlines>& type, const char* name, std::size_t offset) {
  type.def(name, [offset](Lines lines) { return summary_column<Number>(lines, offset); });
}

void write_file(const Streamlines& lines, const std::filesystem::path& path,
                const std::vector<std::string>& attributes, const VectorField& field) {
  write_lines(path, lines, {.attributes = attributes, .field = field});
}

void draw(const Streamlines& lines, const std::filesystem::path& path, const VectorField& field,
          const nb::dict& given) {
  PictureOptions options = picture_options(given);
  options.field = field;
  const std::optional<Box> bounds = bounds_in(given);
  without_gil([&] { write_picture(path, lines, detail::bounds_within(field, bounds), options); });
}

}  // namespace

PictureOptions picture_options(const nb::dict& given) {
  PictureOptions options;
  take(given, "color_by", options.color_by);
  take(given, "background", options.background);
  take(given, "title", options.title);
  take(given, "color_map", options.color_map);
  take(given, "color_range", options.color_range);
  take(given, "picture_size", options.picture_size);
  if (given.contains("view")) {
    const auto [azimuth, elevation] = nb::cast<std::array<double, 2>>(given["view"]);
    options.view = View{azimuth, elevation};
  }
  options.section = section_in(given);
  return options;
}

void bind_lines(nb::module_& module) {
  nb::class_<Streamlines> type(module, "Lines");
  type.def("local_points", [](Lines lines) {
    const auto points = lines.p->points();
    return table(lines, reinterpret_cast<const float*>(points.data()), points.size(), 3);
  });
  type.def("offsets", [](Lines lines) {
    // NumPy turns the sum of a uint64 and an int64 into a float, which is no index.
    const auto offsets = lines.p->offsets();
    return table(lines, reinterpret_cast<const std::int64_t*>(offsets.data()), offsets.size(), 1);
  });
  type.def("attribute", [](Lines lines, const std::string& name) {
    const Attribute attribute = lines.p->attribute(name);
    return table(lines, attribute.values.data(), lines.p->points().size(), attribute.components);
  });
  bind_summary<std::uint32_t>(type, "seed_place", offsetof(LineSummary, seed_place));
  bind_summary<std::uint32_t>(type, "steps", offsetof(LineSummary, steps));
  bind_summary<std::uint8_t>(type, "forward", offsetof(LineSummary, forward));
  bind_summary<std::uint8_t>(type, "backward", offsetof(LineSummary, backward));
  type.def("world_points", [](const Streamlines& lines) {
    return point_array([&] { return lines.world_points(); });
  });
  type.def("to_world", [](const Streamlines& lines) {
    return nb::make_tuple(lines.to_world().linear, lines.to_world().translation);
  });
  type.def("write", write_file, WithoutGil());
  type.def("write_picture", draw);
}

}  // namespace clabi::python
