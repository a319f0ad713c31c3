#pragma once

// VTK's points and cells, as its legacy, XML and HDF formats all list them.

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "io/meshes/owned_points.hpp"
#include "io/vtk/vtk_conventions.hpp"

namespace clabi::detail {

using IndexList = HostArray<std::int32_t>;

/// Appends `count` whole numbers. Throws InputError for a fraction, or for too long a list.
void append_indices(IndexList& list, std::size_t count, const ReadNumbers& read);

/// Lists of indices, such as the points of each cell or the faces of each polyhedron.
struct CellArray {
  /// Takes each cell as its size and then its entries, as legacy files before version 5 have them.
  static CellArray from_sizes(IndexList stream, std::size_t cells);

  std::size_t size() const { return offsets.size() > 0 ? offsets.size() - 1 : 0; }
  /// Throws InputError if there is no such cell, or its offsets cannot be.
  std::span<const std::int32_t> operator[](std::int64_t cell) const;

  /// Cell i has the entries from offsets[i] up to offsets[i + 1].
  IndexList offsets;
  IndexList entries;
};

/// The lists of a PolyData, in the order of its cell data.
enum class PolyCells { vertices, lines, polygons, strips };

class VtkMesh {
 public:
  void read_points(std::size_t count, const ReadNumbers& read);
  void read_types(std::size_t count, const ReadNumbers& read);
  void set_cells(CellArray cells) { cells_ = std::move(cells); }
  /// Call it in the order of PolyCells.
  void add_poly_cells(PolyCells kind, CellArray cells);

  bool has_polyhedra() const;
  /// Each polyhedron lists the numbers of its faces, and each face its points.
  void set_faces(const CellArray& of_cells, const CellArray& faces);
  /// Each polyhedron has its count of faces, and then each face's size and points, up to its entry
  /// in `ends`.
  void set_faces(const IndexList& stream, const IndexList& ends);

  std::size_t cell_count() const { return types_.size(); }

  /// Gives the mesh to a source whose arrays are listed. `degrees` names the array of each cell's
  /// degrees. Throws InputError for cells that their nodes alone do not describe.
  void hand_to(FieldSource& source, const std::string& degrees = "HigherOrderDegrees") &&;

 private:
  void check_sizes() const;
  template <class Append>
  void replace_polyhedra(const Append& append);
  void refuse_uneven_cells(FieldSource& source, const std::string& degrees) const;
  void drop_repeated_types();

  OwnedPoints points_;
  CellArray cells_;
  HostArray<std::uint8_t> types_;
};

/// A source whose arrays are read by the given functions.
class ListedArrays : public FieldSource {
 public:
  void add_array(ArrayInfo info, ReadNumbers reader);
  void read(std::size_t array, const NumberSink& sink) override { readers_.at(array)(sink); }

 private:
  std::vector<ReadNumbers> readers_;
};

}  // namespace clabi::detail
