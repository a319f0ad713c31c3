// Legacy VTK files, ASCII and binary.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "clabi/error.hpp"
#include "field/axes.hpp"
#include "field/storage.hpp"
#include "io/coordinates/axis_names.hpp"
#include "io/fields/refusals.hpp"
#include "io/regions/stored_tiles.hpp"
#include "io/vtk/legacy_cells.hpp"
#include "io/vtk/legacy_file.hpp"
#include "io/vtk/vtk_conventions.hpp"
#include "io/vtk/vtk_formats.hpp"
#include "support/platform/path.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Names spell a space as %20.
std::string unescaped(std::string_view name) {
  std::string text;
  for (std::size_t i = 0; i < name.size(); ++i) {
    unsigned code = 0;
    const char* digits = name.data() + i + 1;
    const bool escape = name[i] == '%' && i + 2 < name.size() &&
                        std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    text += escape ? static_cast<char>(code) : name[i];
    if (escape) i += 2;
  }
  return text;
}

class LegacyVtk : public FieldSource {
 public:
  LegacyVtk(InputFile file, const ReadOptions& options) : file_(std::move(file)) {
    read_preamble();
    for (std::string word = file_.keyword(); !word.empty(); word = file_.keyword()) {
      if (!(cells_ ? cells_->read(word) : read_geometry(word)) && !read_attribute(word)) {
        file_.fail(fmt::format(
            "expected a keyword such as POINT_DATA or VECTORS, but found {}; if that is data, "
            "the array before it is longer than declared",
            quote(word)));
      }
    }
    if (cells_) cells_->hand_to(*this);
    if (!cells_ && !has_shape_) file_.fail("the file has no DIMENSIONS");
    if (extent_ && kind_ == "structured_points") set_extent(grid, *extent_);
    if (kind_ == "rectilinear_grid") place_axes();
    if (kind_ == "structured_grid") place_points(options);
    add_vtk_masks(*this);
  }

  void read(std::size_t array, const NumberSink& sink) override {
    file_.read_stored(stored_.at(array), arrays[array].name, sink);
  }

  AxisSequence order(std::size_t /*array*/) const override { return order_; }

  std::unique_ptr<TileReader> tiles(std::size_t array, std::size_t /*cache*/) override {
    if (!file_.is_binary) throw ReadOnlyWhole("its numbers are written as text");
    const Stored& stored = stored_.at(array);
    return stored_tiles(packed_layout(
        {path_of(file_.name()), stored.start, stored.type, std::endian::big},
        {{}, sample_shape(grid, arrays[array].centering)}, arrays[array].components, order_));
  }

  bool prefers_tiles(std::size_t /*array*/) override { return file_.is_binary; }

 private:
  using Stored = LegacyFile::Stored;

  void place_axes() {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::string name = fmt::format("{}_COORDINATES", "XYZ"[axis]);
      const std::optional<Stored>& stored = axes_[axis];
      if (!stored && grid.shape[axis] == 1) continue;
      if (!stored) file_.fail("the file has no " + name);
      std::vector<double> coordinates;
      file_.read_stored(*stored, name, copy_into(coordinates));
      file_.seek(stored->start);
      file_.locate([&] {
        check_coordinates(coordinates, axis, grid.shape[axis]);
        set_axis(grid, axis, std::move(coordinates));
      });
    }
  }

  void place_points(const ReadOptions& options) {
    if (!points_) file_.fail("the file has no POINTS");
    const Stored points = *points_;
    order_ = place_structured_points(
        *this, options, [&](const NumberSink& sink) { file_.read_stored(points, "POINTS", sink); });
  }

  void read_preamble() {
    file_.skip_space();
    file_.line();
    const std::string title = lower_case(trimmed(file_.line()));
    const std::uint64_t after_title = file_.position();
    std::string encoding = file_.keyword();
    if (encoding == "dataset" && (title == "ascii" || title == "binary")) {
      encoding = title;
      file_.seek(after_title);
    }
    if (encoding != "ascii" && encoding != "binary") {
      file_.fail("expected ASCII or BINARY after the title, but found " + quote(encoding));
    }
    file_.is_binary = encoding == "binary";
    // A title may well speak of a spherical body.
    const bool declares =
        (contains(title, "coord") || contains(title, "geometry=")) && !contains(title, "cartesian");
    if (const std::string word = file_.keyword(); word != "dataset") {
      file_.fail("expected DATASET, but found " + quote(word));
    }
    const std::string kind(file_.word());
    kind_ = lower_case(kind);
    if (kind_ == "unstructured_grid" || kind_ == "polydata") {
      cells_.emplace(file_, kind_ == "polydata");
    } else if (kind_ != "structured_points" && kind_ != "rectilinear_grid" &&
               kind_ != "structured_grid") {
      file_.fail(unsupported_dataset(kind));
    }
    if (declares && !cells_ && kind_ != "structured_grid") take_declaration(evidence, title);
    if (title.starts_with("pluto ") || title.starts_with("idefix "))
      evidence.writer = AxisEvidence::Writer::pluto;
    if (contains(title, "athena++")) evidence.writer = AxisEvidence::Writer::athena;
  }

  void read_shape(bool as_extent) {
    if (has_shape_) file_.fail("DIMENSIONS or EXTENT comes a second time");
    has_shape_ = true;
    if (!as_extent) {
      grid.shape = {file_.count(), file_.count(), file_.count()};
      return;
    }
    Extent& extent = extent_.emplace();
    for (std::int64_t& end : extent) end = file_.integer<std::int32_t>("an index");
    Grid counted;
    file_.locate([&] { set_extent(counted, extent); });
    grid.shape = counted.shape;
  }

  bool read_geometry(const std::string& word) {
    if (word == "dimensions" || word == "extent") {
      read_shape(word == "extent");
    } else if (word == "blanking") {
      const std::size_t size = count_of(Centering::points);
      const std::optional<Stored> stored = file_.pass_over("BLANKING", file_.keyword(), size, 1);
      if (!stored) file_.fail("BLANKING must be numbers");
      arrays.push_back({"BLANKING"});
      stored_.push_back(*stored);
      masks = {{"BLANKING", [](double is_shown) { return is_shown == 0; }, "is 0",
                Centering::points, true}};
    } else if (kind_ == "rectilinear_grid") {
      const std::size_t axis = std::string_view("xyz").find(word.front());
      if (axis > 2 || word.substr(1) != "_coordinates") return false;
      const std::size_t size = file_.count();
      axes_[axis] = file_.pass_over(word, file_.keyword(), size, 1);
    } else if (kind_ == "structured_grid") {
      if (word != "points") return false;
      const std::size_t size = count_of(Centering::points);
      points_ = file_.pass_over("POINTS", file_.keyword(), size, 3);
    } else if (word == "spacing" || word == "aspect_ratio") {
      grid.spacing = file_.point("SPACING");
    } else if (word == "origin") {
      grid.origin = file_.point("ORIGIN");
    } else if (word == "direction") {
      grid.direction = {file_.point("DIRECTION"), file_.point("DIRECTION"),
                        file_.point("DIRECTION")};
    } else {
      return false;
    }
    return true;
  }

  /// Reads a count of points or cells, which DIMENSIONS must agree with.
  std::size_t count_of(Centering centering) {
    if (cells_) return cells_->count_of(centering);
    if (!has_shape_) file_.fail("DIMENSIONS must come before the data");
    const std::size_t listed = file_.count();
    const std::size_t expected =
        file_.locate([&] { return sample_count({.shape = grid.shape}, centering); });
    if (listed != expected) {
      file_.fail(fmt::format("the data is for {} {}, but DIMENSIONS {} make {}", listed,
                             centering == Centering::cells ? "cells" : "points",
                             fmt::join(grid.shape, " "), expected));
    }
    return listed;
  }

  bool read_attribute(const std::string& word) {
    static const std::map<std::string, std::size_t> fixed_widths{
        {"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
        {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
    if (word == "point_data" || word == "cell_data") {
      const Centering centering = word == "cell_data" ? Centering::cells : Centering::points;
      tuples_ = count_of(centering);
      section_ = centering;
    } else if (word == "field") {
      read_field_block();
    } else if (word == "metadata") {
      file_.skip_metadata();
    } else if (word == "scalars") {
      read_scalars();
    } else if (word == "lookup_table" || word == "color_scalars") {
      const std::string name(file_.word());
      const std::size_t size = file_.count();
      const bool table = word == "lookup_table";
      file_.pass_over(name, file_.is_binary ? "unsigned_char" : "float", table ? size : tuples_,
                      table ? 4 : size);
    } else if (word == "texture_coordinates" || fixed_widths.contains(word)) {
      const std::string name = unescaped(file_.word());
      const std::size_t components =
          fixed_widths.contains(word) ? fixed_widths.at(word) : file_.count();
      add_array(name, file_.keyword(), components, word == "vectors");
    } else {
      return false;
    }
    return true;
  }

  void read_scalars() {
    const std::string name = unescaped(file_.word());
    const std::string type = file_.keyword();
    while (file_.peek() == ' ' || file_.peek() == '\t') file_.get();
    const std::size_t components = file_.peek() >= '0' && file_.peek() <= '9' ? file_.count() : 1;
    // Some writers leave the table's line out.
    if (file_.takes("lookup_table")) file_.word();
    add_array(name, type, components, false);
  }

  void read_field_block() {
    file_.word();
    for (std::size_t left = file_.count(); left > 0; --left) {
      std::string name(file_.word());
      if (lower_case(name) == "metadata") {
        file_.skip_metadata();
        name = file_.word();
      }
      if (name == "NULL_ARRAY") continue;
      const std::size_t components = file_.count();
      const std::size_t tuples = file_.count();
      if (section_ && tuples == tuples_) {
        add_array(unescaped(name), file_.keyword(), components, false);
      } else if (components * tuples == 1 && declares_system(name)) {
        read_declaration(name);
      } else if (components * tuples == 1 && is_vtk_time(name)) {
        read_time(name);
      } else {
        file_.pass_over(name, file_.keyword(), tuples, components);
      }
    }
  }

  void read_time(const std::string& name) {
    const std::optional<Stored> stored = file_.pass_over(name, file_.keyword(), 1, 1);
    const std::uint64_t end = file_.position();
    if (stored) file_.read_stored(*stored, name, copy_into(times.values));
    file_.seek(end);
  }

  /// Of the system of coordinates: its name, or the number that Idefix gives it.
  void read_declaration(const std::string& name) {
    const std::optional<Stored> stored = file_.pass_over(name, file_.keyword(), 1, 1);
    if (!stored) {
      take_declaration(evidence, file_.last_string);
    } else if (name == "GEOMETRY") {
      evidence.writer = AxisEvidence::Writer::pluto;
      const std::uint64_t end = file_.position();
      const std::map<double, const char*> systems{
          {1, "polar"}, {2, "spherical"}, {3, "cylindrical"}};
      file_.read_stored(*stored, name, [&](std::size_t, std::span<const double> code) {
        for (const auto& [number, system] : systems) {
          if (code.front() == number) take_declaration(evidence, system);
        }
      });
      file_.seek(end);
    }
  }

  void add_array(const std::string& name, const std::string& type, std::size_t components,
                 bool is_vectors) {
    if (!section_) file_.fail(quote(name) + " must come after POINT_DATA or CELL_DATA");
    if (arrays.size() == most_arrays)
      file_.fail(fmt::format("there are more than {} arrays", most_arrays));
    if (const std::optional<Stored> stored = file_.pass_over(name, type, tuples_, components)) {
      arrays.push_back({name, components, *section_, is_vectors});
      stored_.push_back(*stored);
    }
  }

  LegacyFile file_;
  std::string kind_;
  std::optional<LegacyCells> cells_;
  bool has_shape_ = false;
  std::optional<Extent> extent_;
  std::array<std::optional<Stored>, 3> axes_;
  std::optional<Stored> points_;
  AxisSequence order_{0, 1, 2};
  std::optional<Centering> section_;
  std::size_t tuples_ = 0;
  std::vector<Stored> stored_;
};

}  // namespace

std::unique_ptr<FieldSource> open_legacy_vtk(const FileHead& head, const ReadOptions& options) {
  return std::make_unique<LegacyVtk>(head.open_text(), options);
}

}  // namespace clabi::detail
