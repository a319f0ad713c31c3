#include "io/vtk/vtk_cells.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "field/mesh/cell_types.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t most_indices = INT32_MAX;
constexpr auto polyhedron_type = static_cast<std::uint8_t>(CellType::polyhedron);

constexpr int lagrange_quad = 70;
constexpr int lagrange_hexahedron = 72;
constexpr int lagrange_wedge = 73;

template <class... Args>
[[noreturn]] void refuse_cells(fmt::format_string<PhraseArgument<Args>...> format,
                               const Args&... args) {
  throw InputError(failure("invalid_mesh", format, args...));
}

void check_index_count(std::size_t count) {
  if (count <= most_indices) return;
  throw InputError(failure("mesh_too_large",
                           "a piece's cells have {} entries, and the limit is {}; save the mesh in "
                           "several pieces",
                           count, most_indices));
}

/// Returns false if the type does not hold each number exactly. With no branch and no cast that
/// could overflow, the compiler uses vector instructions.
template <class Integer>
bool copy_if_whole(std::span<const double> numbers, Integer* to) {
  // Adding this leaves a whole number in the lowest bits.
  constexpr double shift = 0x1.8p52;
  std::uint64_t changed = 0;
  for (const double number : numbers) {
    const auto whole = static_cast<Integer>(std::bit_cast<std::uint64_t>(number + shift));
    changed |= std::bit_cast<std::uint64_t>(static_cast<double>(whole) - number);
    *to++ = whole;
  }
  return changed == 0;
}

/// A number beyond the type's range becomes its limit, which the mesh then refuses by its cell.
template <class Integer>
void append_whole_numbers(HostArray<Integer>& list, std::size_t count, const ReadNumbers& read) {
  constexpr double least = std::numeric_limits<Integer>::min();
  constexpr double most = std::numeric_limits<Integer>::max();
  if (count == 0) return;
  const std::size_t start = list.size();
  check_index_count(std::max(count, start + count));
  read([&](std::size_t first, std::span<const double> numbers) {
    list.resize(start + count);
    Integer* to = list.span().subspan(start + first, numbers.size()).data();
    if (copy_if_whole(numbers, to)) return;
    for (const double number : numbers) {
      const double within = number >= least && number <= most ? number : most;
      *to = static_cast<Integer>(within);
      if (*to++ != within) refuse_cells("the cells have {} where a whole number belongs", number);
    }
  });
}

void append_entries(IndexList& list, std::span<const std::int32_t> entries) {
  check_index_count(list.size() + entries.size());
  std::ranges::copy(entries, list.extend(entries.size()).begin());
}

void append_entry(IndexList& list, std::size_t entry) {
  list.extend(1)[0] = static_cast<std::int32_t>(entry);
}

std::uint8_t poly_cell_type(PolyCells kind, std::size_t points) {
  constexpr std::uint8_t poly_vertex = 2;
  constexpr std::uint8_t polyline = 4;
  constexpr std::uint8_t strip = 6;
  if (kind == PolyCells::vertices || points < 2) return points > 0 ? poly_vertex : 0;
  if (kind == PolyCells::lines || points == 2) return polyline;
  if (kind == PolyCells::strips) return strip;
  return static_cast<std::uint8_t>(points == 3   ? CellType::triangle
                                   : points == 4 ? CellType::quad
                                                 : CellType::polygon);
}

}  // namespace

void append_indices(IndexList& list, std::size_t count, const ReadNumbers& read) {
  append_whole_numbers(list, count, read);
}

CellArray CellArray::from_sizes(IndexList stream, std::size_t cells) {
  CellArray array;
  append_entry(array.offsets, 0);
  const std::span<std::int32_t> numbers = stream.span();
  std::size_t from = 0;
  std::size_t to = 0;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const auto size = static_cast<std::size_t>(from < numbers.size() ? numbers[from++] : -1);
    if (size > numbers.size() - from) {
      refuse_cells("cell {} reaches past the {} numbers that the cells declare", cell,
                   numbers.size());
    }
    for (std::size_t i = 0; i < size; ++i) numbers[to++] = numbers[from++];
    append_entry(array.offsets, to);
  }
  stream.resize(to);
  array.entries = std::move(stream);
  return array;
}

std::span<const std::int32_t> CellArray::operator[](std::int64_t cell) const {
  const auto index = static_cast<std::size_t>(cell);
  if (index >= size()) refuse_cells("there is no cell or face {}, but only {}", cell, size());
  const auto first = static_cast<std::size_t>(offsets.span()[index]);
  const auto last = static_cast<std::size_t>(offsets.span()[index + 1]);
  if (first > last || last > entries.size()) {
    refuse_cells(
        "cell {} has the offsets {} and {}, which must rise and stay within the {} entries", cell,
        offsets.span()[index], offsets.span()[index + 1], entries.size());
  }
  return entries.span().subspan(first, last - first);
}

void VtkMesh::read_points(std::size_t count, const ReadNumbers& read) {
  points_ = OwnedPoints(count);
  if (count > 0) read(points_.sink());
}

void VtkMesh::read_types(std::size_t count, const ReadNumbers& read) {
  append_whole_numbers(types_, count, read);
}

void VtkMesh::add_poly_cells(PolyCells kind, CellArray cells) {
  const std::span<std::uint8_t> types = types_.extend(cells.size());
  for (std::size_t i = 0; i < types.size(); ++i)
    types[i] = poly_cell_type(kind, cells[static_cast<std::int64_t>(i)].size());
  if (cells_.size() == 0) return set_cells(std::move(cells));
  cells_.entries.resize(static_cast<std::size_t>(cells_.offsets.span().back()));
  for (std::int64_t i = 0; i < std::ssize(types); ++i) {
    append_entries(cells_.entries, cells[i]);
    append_entry(cells_.offsets, cells_.entries.size());
  }
}

bool VtkMesh::has_polyhedra() const {
  return std::ranges::find(types_.span(), polyhedron_type) != types_.span().end();
}

void VtkMesh::check_sizes() const {
  if (cells_.size() != types_.size())
    refuse_cells("there are {} cells, but {} types", cells_.size(), types_.size());
}

template <class Append>
void VtkMesh::replace_polyhedra(const Append& append) {
  check_sizes();
  CellArray replaced;
  append_entry(replaced.offsets, 0);
  for (std::int64_t i = 0; i < std::ssize(types_); ++i) {
    const std::span<const std::int32_t> nodes = cells_[i];
    if (types_.span()[static_cast<std::size_t>(i)] != polyhedron_type) {
      append_entries(replaced.entries, nodes);
    } else if (!append(i, replaced.entries)) {
      refuse_cells("cell {} is a polyhedron, but its faces are missing or cannot be", i);
    }
    append_entry(replaced.offsets, replaced.entries.size());
  }
  cells_ = std::move(replaced);
}

void VtkMesh::set_faces(const CellArray& of_cells, const CellArray& faces) {
  // A face has two sides, so a small file cannot need many copies of it.
  const std::size_t most =
      cells_.entries.size() + cells_.size() + 8 * (faces.entries.size() + faces.size());
  replace_polyhedra([&](std::int64_t cell, IndexList& entries) {
    append_entry(entries, of_cells[cell].size());
    for (const std::int32_t face : of_cells[cell]) {
      append_entry(entries, faces[face].size());
      append_entries(entries, faces[face]);
      if (entries.size() > most) return false;
    }
    return true;
  });
}

void VtkMesh::set_faces(const IndexList& stream, const IndexList& ends) {
  std::size_t first = 0;
  replace_polyhedra([&](std::int64_t cell, IndexList& entries) {
    const auto last = static_cast<std::size_t>(ends.span()[static_cast<std::size_t>(cell)]);
    if (last <= first || last > stream.size()) return false;
    append_entries(entries, stream.span().subspan(first, last - first));
    first = last;
    return true;
  });
}

void VtkMesh::refuse_uneven_cells(FieldSource& source, const std::string& degrees) const {
  constexpr std::string_view fix = "cut the mesh into linear cells, as ParaView's Tessellate does";
  double along_first = 0;
  const auto check_degree = [&](std::size_t index, double degree) {
    const int type = types_.span()[index / 3];
    if (index % 3 == 0) along_first = degree;
    const bool counts = type == lagrange_hexahedron || (type == lagrange_quad && index % 3 == 1) ||
                        (type == lagrange_wedge && index % 3 == 2);
    if (!counts || degree == along_first) return;
    refuse_cells("cell {} has the degree {} in one direction and {} in another; {}", index / 3,
                 along_first, degree, fix);
  };
  for (std::size_t array = 0; array < source.arrays.size(); ++array) {
    const ArrayInfo info = source.arrays[array];
    if (info.name == degrees && info.centering == Centering::cells && info.components == 3) {
      source.read(array, [&](std::size_t first, std::span<const double> numbers) {
        for (const double degree : numbers) check_degree(first++, degree);
      });
    }
  }
}

/// Cells of one fixed size need neither offsets nor a type each.
void VtkMesh::drop_repeated_types() {
  const std::span<const std::uint8_t> types = types_.span();
  const CellTypeInfo* type = types.empty() ? nullptr : find_cell_type(types[0]);
  if (type == nullptr || type->nodes == 0 || cells_.entries.size() != type->nodes * types.size())
    return;
  for (std::size_t i = 0; i <= types.size(); ++i) {
    if (static_cast<std::size_t>(cells_.offsets.span()[i]) != i * type->nodes) return;
    if (i < types.size() && types[i] != types[0]) return;
  }
  cells_.offsets = {};
  types_ = HostArray<std::uint8_t>(1);
  types_.span()[0] = static_cast<std::uint8_t>(type->number);
}

void VtkMesh::hand_to(FieldSource& source, const std::string& degrees) && {
  check_sizes();
  refuse_uneven_cells(source, degrees);
  drop_repeated_types();
  const auto owner = std::make_shared<const VtkMesh>(std::move(*this));
  const UnstructuredGrid grid{owner->points_.view(), owner->types_.span(),
                              owner->cells_.offsets.span(), owner->cells_.entries.span()};
  source.blocks.push_back({grid, {}, owner});
}

void ListedArrays::add_array(ArrayInfo info, ReadNumbers reader) {
  arrays.push_back(std::move(info));
  readers_.push_back(std::move(reader));
}

}  // namespace clabi::detail
