#pragma once

// The pieces of a VTK XML grid, which may overlap and may lie in other files.

#include <map>
#include <tuple>
#include <vector>

#include "io/vtk/vtk_xml.hpp"

namespace clabi::detail {

class VtkPieces {
 public:
  /// An array by the element that holds it, such as PointData, and its name there. The array of
  /// Points has no name, and those of Coordinates are x, y and z.
  struct Key {
    std::string section;
    std::string name;

    bool operator<(const Key& other) const {
      return std::tie(section, name) < std::tie(other.section, other.name);
    }
  };

  /// A box of values, by its offset from the whole grid's first and its size.
  struct Block {
    std::array<std::int64_t, 3> start{};
    std::array<std::int64_t, 3> shape{};

    std::size_t count() const { return static_cast<std::size_t>(shape[0] * shape[1] * shape[2]); }
    bool operator==(const Block&) const = default;
  };

  struct Piece {
    const VtkXmlFile* file;
    const XmlElement* element;
    /// What its arrays hold, and the part of that to be read.
    Extent stored;
    Extent used;
    std::map<Key, const XmlElement*> arrays;
  };

  /// Opens the files that a parallel one names, and tells `source` of the time steps. `file` must
  /// outlive this.
  VtkPieces(const VtkXmlFile& file, NamedFiles& named, const ReadOptions& options,
            FieldSource& source);

  const Extent& whole() const { return whole_; }
  const Piece& first() const { return pieces_.front(); }

  std::optional<std::int64_t> step() const { return step_; }

  /// Throws InputError if the piece lacks the array.
  static const XmlElement& array_of(const Piece& piece, const Key& key);

  /// Hands over the whole grid's numbers, once it has checked that the pieces have them all.
  void read(const Key& key, const NumberSink& sink) const;
  /// The same by regions of a grid whose axes the file has in `order`. Throws ReadOnlyWhole.
  std::unique_ptr<TileReader> tiles(const Key& key, const AxisSequence& order) const;
  bool is_one_raw_array(const Key& key) const;

 private:
  /// One piece's share of an array.
  struct Share {
    const Piece* piece;
    const XmlElement* array;
    Block stored;
    Block used;
  };

  void add_source(const XmlElement& listed, NamedFiles& named);
  void find_arrays(Piece& piece) const;
  void add_piece(const VtkXmlFile& file, const XmlElement& element, const Extent& limits);
  Block block_of(const Extent& extent, const Key& key) const;

  std::vector<Share> shares_of(const Key& key) const;
  void check_coverage(const std::vector<Share>& shares, const Block& whole) const;
  static std::vector<bool> ghosts_of(const Share& share, const Key& key);

  const VtkXmlFile& file_;
  Extent whole_;
  std::map<std::filesystem::path, VtkXmlFile> sources_;
  std::vector<Piece> pieces_;
  std::optional<std::int64_t> step_;
};

}  // namespace clabi::detail
