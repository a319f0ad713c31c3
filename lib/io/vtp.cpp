// VTK XML PolyData, with raw appended arrays.

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "io/binary_array.hpp"
#include "io/formats.hpp"

namespace clabi::detail {
namespace {

/// Whether world coordinates as floats keep all but three bits of what the lines have.
bool floats_suffice(const Streamlines& lines) {
  LocalPoint farthest{};
  for (const LocalPoint& point : lines.points()) {
    for (std::size_t c = 0; c < 3; ++c) farthest[c] = std::max(farthest[c], std::abs(point[c]));
  }
  Transform spread{lines.to_world().linear};
  for (Point& row : spread.linear) row = {std::abs(row[0]), std::abs(row[1]), std::abs(row[2])};
  const Point reach = spread(farthest);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double size = reach[axis] > 0 ? reach[axis] : std::ranges::max(reach);
    if (std::abs(lines.to_world().translation[axis]) > 7 * size || size < 1e-25 || size > 1e25) {
      return false;
    }
  }
  return true;
}

class VtpWriter {
 public:
  explicit VtpWriter(const Streamlines& lines) : lines_(lines) {
    // VTK refuses a line of one point, so those are vertices, which it lists first.
    for (std::size_t seed = 0; seed < lines.size(); ++seed) {
      if (lines.line(seed).size() == 1) cells_.push_back(seed);
    }
    vertex_count_ = cells_.size();
    for (std::size_t seed = 0; seed < lines.size(); ++seed) {
      if (lines.line(seed).size() > 1) cells_.push_back(seed);
    }
  }

  void write(OutputFile& file) {
    xml_ = fmt::format(
        "<?xml version=\"1.0\"?>\n"
        "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"{}Endian\" "
        "header_type=\"UInt64\">\n"
        "<PolyData>\n<Piece NumberOfPoints=\"{}\" NumberOfVerts=\"{}\" NumberOfLines=\"{}\" "
        "NumberOfStrips=\"0\" NumberOfPolys=\"0\">\n",
        std::endian::native == std::endian::little ? "Little" : "Big", lines_.points().size(),
        vertex_count_, cells_.size() - vertex_count_);
    add_cell_data();
    add_points();
    add_cells("Verts", std::span(cells_).first(vertex_count_));
    add_cells("Lines", std::span(cells_).subspan(vertex_count_));
    file.write(xml_ + "</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_");
    for (const BinaryArray& array : arrays_) {
      const std::uint64_t size = array.bytes;
      file.write(std::as_bytes(std::span(&size, 1)));
      array.write([&](std::span<const std::byte> bytes) { file.write(bytes); });
    }
    file.write("\n</AppendedData>\n</VTKFile>\n");
  }

 private:
  void add(const char* name, const char* type, int components, BinaryArray array) {
    xml_ += fmt::format(
        "  <DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"appended\" "
        "offset=\"{}\"/>\n",
        type, name, components, offset_);
    offset_ += sizeof(std::uint64_t) + array.bytes;
    arrays_.push_back(std::move(array));
  }

  /// VTK's own arrays are 32 bits wide, and that halves the connectivity.
  template <class ValueAt>
  void add_indices(const char* name, std::size_t count, ValueAt value_at) {
    const auto as = [&]<class Index>(Index) {
      return binary_array(
          count, [value_at](std::size_t i) mutable { return static_cast<Index>(value_at(i)); });
    };
    const bool narrow = std::max(lines_.points().size(), lines_.size()) <= INT32_MAX;
    add(name, narrow ? "Int32" : "Int64", 1, narrow ? as(std::int32_t{}) : as(std::int64_t{}));
  }

  void add_cell_data() {
    const auto summaries = lines_.summaries();
    const auto add_reasons = [&](const char* name, Reason LineSummary::*end) {
      add(name, "Int32", 1, binary_array(cells_.size(), [this, summaries, end](std::size_t i) {
            return static_cast<std::int32_t>(summaries[cells_[i]].*end);
          }));
    };
    const auto traced = [&](Reason LineSummary::*end) {
      return !summaries.empty() && summaries.front().*end != Reason::not_traced;
    };
    xml_ += "<CellData>\n";
    add_indices("SeedIds", cells_.size(), [this](std::size_t i) { return cells_[i]; });
    const bool forward = traced(&LineSummary::forward);
    add_reasons("ReasonForTermination", forward ? &LineSummary::forward : &LineSummary::backward);
    if (forward && traced(&LineSummary::backward))
      add_reasons("ReasonBackward", &LineSummary::backward);
    xml_ += "</CellData>\n";
  }

  void add_points() {
    const auto world = [points = lines_.points(), to_world = lines_.to_world()](std::size_t i) {
      return to_world(points[i]);
    };
    const auto rounded = [world](std::size_t i) {
      const Point p = world(i);
      return LocalPoint{static_cast<float>(p[0]), static_cast<float>(p[1]),
                        static_cast<float>(p[2])};
    };
    const std::size_t count = lines_.points().size();
    xml_ += "<Points>\n";
    if (floats_suffice(lines_)) {
      add("Points", "Float32", 3, binary_array(count, rounded));
    } else {
      add("Points", "Float64", 3, binary_array(count, world));
    }
    xml_ += "</Points>\n";
  }

  void add_cells(const char* tag, std::span<const std::size_t> seeds) {
    const auto offsets = lines_.offsets();
    const auto size_of = [offsets](std::size_t seed) { return offsets[seed + 1] - offsets[seed]; };
    std::size_t total = 0;
    for (const std::size_t seed : seeds) total += size_of(seed);
    xml_ += fmt::format("<{}>\n", tag);
    add_indices("connectivity", total,
                [=, cell = seeds.begin(), point = 0UL, end = 0UL](std::size_t) mutable {
                  if (point == end) {
                    point = offsets[*cell];
                    end = offsets[*cell++ + 1];
                  }
                  return point++;
                });
    add_indices("offsets", seeds.size(),
                [=, sum = 0UL](std::size_t i) mutable { return sum += size_of(seeds[i]); });
    xml_ += fmt::format("</{}>\n", tag);
  }

  const Streamlines& lines_;
  /// The seed of each cell.
  std::vector<std::size_t> cells_;
  std::size_t vertex_count_ = 0;
  std::string xml_;
  std::vector<BinaryArray> arrays_;
  std::uint64_t offset_ = 0;
};

}  // namespace

void write_vtp(OutputFile& file, const Streamlines& lines) { VtpWriter(lines).write(file); }

}  // namespace clabi::detail
