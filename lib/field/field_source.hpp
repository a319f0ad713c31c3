#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clabi/field/array_info.hpp"
#include "clabi/message.hpp"
#include "field/series/source_times.hpp"
#include "field/storage.hpp"
#include "field/tile_reader.hpp"

namespace clabi::detail {

/// Takes a run of an array's numbers. They are numbered by component first, and then along the
/// grid's axes in the array's order. Runs may come in any order, but one that ends between two
/// components of a value is followed by the rest of that value.
using NumberSink = std::function<void(std::size_t first, std::span<const double> numbers)>;

/// An array of one component that says which vectors are not to be trusted.
struct MaskRule {
  std::string array;
  bool (*masks)(double value) = [](double value) { return value != 0; };
  /// Completes "where the array ...".
  std::string meaning = "is not 0";
  /// VTK gives the flags of points and of cells one name, and different meanings.
  std::optional<Centering> only_on{};
  /// On a mesh, the rule hides cells and leaves the vectors as they are.
  bool hides_cells = false;
};

/// What a file shows of coordinates that may be polar.
struct AxisEvidence {
  /// "Polar" has the azimuth for its second axis, and "cylindrical" may have z there.
  enum class System { undeclared, spherical, polar, cylindrical };
  /// Idefix follows PLUTO's conventions.
  enum class Writer { unknown, pluto, athena };

  /// The file gives these names to the grid's three axes.
  std::array<std::string, 3> names{};
  System system = System::undeclared;
  Writer writer = Writer::unknown;
  /// The file gives these names to the components of its array of vectors, as stored.
  std::vector<std::string> component_labels{};
  /// The reader has taken r and z for x and z, and so they stay.
  bool is_meridional_plane = false;
};

/// A grid or a mesh, with arrays that are read only when asked for.
class FieldSource : public Support {
 public:
  virtual ~FieldSource() = default;

  /// Hands over every number of one of `arrays`; a missing one is NaN. Before the first, it makes
  /// sure that there is data to match the declared size.
  virtual void read(std::size_t array, const NumberSink& sink) = 0;
  virtual AxisSequence order(std::size_t /*array*/) const { return {0, 1, 2}; }
  /// The numbers that `read` gives, by regions. It makes sure of the size too, but reads none of
  /// them. `cache` is the bytes that it may keep of unpacked data. Throws ReadOnlyWhole.
  virtual std::unique_ptr<TileReader> tiles(std::size_t /*array*/, std::size_t /*cache*/) {
    throw ReadOnlyWhole("it is a table");
  }
  /// Tiles are the fastest way to read all of the array, and miss no check that `read` makes.
  virtual bool prefers_tiles(std::size_t /*array*/) { return false; }
  /// Leaves out of `mesh` the blocks that lack any of these arrays.
  virtual void keep_blocks_with(const std::vector<std::size_t>& /*arrays*/) {}

  /// Keeps a note or a warning for the caller, once.
  void say(Message message) {
    if (std::ranges::find(messages, message) == messages.end()) {
      messages.push_back(std::move(message));
    }
  }

  /// A reader may give these in place of `mesh`, which is then built from them. Unlike a Mesh, they
  /// may be empty of cells or hold only lines, as a part of a larger field may.
  std::vector<MeshBlock> blocks;
  /// Of positions, as the file spells it. Each array has its own.
  std::string unit;
  /// Of x, y and z, if the file gives each its own.
  std::array<std::string, 3> axis_units;
  std::vector<ArrayInfo> arrays;
  /// The arrays that the format takes for the vectors. With none, their names decide.
  std::vector<std::size_t> default_vectors;
  /// The place among x, y and z of each component of an array of vectors, as stored.
  AxisSequence component_order{0, 1, 2};
  /// The axis of each component of the vectors, if the file declares other ones than their number
  /// and the grid's shape suggest. The axes that have no component come last.
  std::optional<AxisSequence> component_axes;
  /// Multiplies the vectors along x, y and z, to convert a unit or to reverse a direction.
  Point axis_factors{1, 1, 1};
  /// The file's own flags. They apply unless the mask is "none".
  std::vector<MaskRule> masks;
  /// Flags of the cells that others stand in for. A mesh hides them, whatever the mask.
  std::vector<MaskRule> ghosts;
  /// The sizes of the dimensions that can be selected from.
  std::map<std::string, std::size_t> dimensions;
  SourceTimes times;
  /// What the file says of its axes. The field gets its coordinates only once it is loaded.
  Coordinates declared = Coordinates::cartesian;
  AxisEvidence evidence;

  /// The notes and warnings for the caller's hooks. `read` may add more.
  std::vector<Message> messages;

  /// The ReadOptions that this source has heeded. The caller is refused any other that it gave.
  struct {
    bool select = false;
    bool axis_order = false;
    bool shape = false;
    bool dtype = false;
    bool columns = false;
  } heeds;
};

}  // namespace clabi::detail
