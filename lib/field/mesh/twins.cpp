#include "field/mesh/twins.hpp"

#include <algorithm>
#include <bit>

#include "field/matrix.hpp"
#include "field/mesh/cell_quality.hpp"
#include "field/point_arithmetic.hpp"
#include "support/arithmetic.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

constexpr std::uint32_t no_entry = UINT32_MAX;

std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 31U)) * 0x9e3779b97f4a7c15;
  return bits ^ (bits >> 29U);
}

/// Gives the side of three corners on which a cell's middle lies, in the cell's own coordinates.
bool is_above(unsigned corners) {
  static const auto sides = [] {
    using namespace point_arithmetic;
    std::array<bool, 512> all{};
    for (unsigned code = 0; code < all.size(); ++code) {
      const auto at = [&](unsigned shift) {
        const auto bit = [&](unsigned axis) { return static_cast<double>(code >> (shift + axis) & 1U); };
        return Point{bit(0), bit(1), bit(2)};
      };
      all[code] = determinant({at(3) - at(0), at(6) - at(0), Point{0.2, 0.2, 0.2} - at(0)}) > 0;
    }
    return all;
  }();
  return sides[corners];
}

/// One face of one cell.
struct Side {
  std::size_t rank;
  std::size_t face;
  CellShape shape;
  const CellFace* layout;
  /// The first point at each corner's place.
  std::array<std::uint32_t, 4> places;
};

class TwinFinder {
 public:
  TwinFinder(CellTable& table, std::vector<std::uint8_t>& flags) : table_(table), flags_(flags) {}

  /// Matches the open faces of these cells among each other. There are at most `faces` of them.
  void match(std::size_t first, std::size_t last, std::size_t faces, bool notes_folds) {
    notes_folds_ = notes_folds;
    slots_.assign(std::bit_ceil(faces + faces / 4 + 2), {});
    for (std::size_t rank = first; rank < last; ++rank) {
      const LinearCell cell = table_.cell(rank);
      const CellFaces& layouts = faces_of(cell.shape, table_.dimension);
      for (std::size_t face = 0; face < 6; ++face) {
        if (layouts[face].size > 0 && twin(rank, face) == open_face)
          offer(side_of(rank, face, cell));
      }
    }
  }

 private:
  struct Slot {
    std::uint32_t tag = 0;
    std::uint32_t face = no_entry;
  };

  std::uint32_t& twin(std::size_t rank, std::size_t face) {
    return table_.record(rank)[table_.record_size() / 2 + face];
  }

  Side side_of(std::size_t rank, std::size_t face, const LinearCell& cell) const {
    Side side{rank, face, cell.shape, &faces_of(cell.shape, table_.dimension)[face], {}};
    for (std::size_t i = 0; i < side.layout->size; ++i) {
      const std::uint32_t point = cell.points[side.layout->corners[i]];
      side.places[i] = table_.same_points.empty() ? point : table_.same_points[point];
    }
    return side;
  }

  void offer(const Side& side) {
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < side.layout->size; ++i) hash += scrambled(side.places[i] + 1ULL);
    hash = scrambled(hash);
    const auto tag = static_cast<std::uint32_t>(hash >> 32U);
    // Only a mesh that repeats one face very often has long runs, and those faces may stay open.
    for (std::size_t probe = 0; probe < 256; ++probe) {
      Slot& slot = slots_[(hash + probe) & (slots_.size() - 1)];
      if (slot.face == no_entry) {
        slot = {tag, static_cast<std::uint32_t>(side.rank << 3U | side.face)};
        return;
      }
      const std::size_t rank = slot.face >> 3U;
      if (slot.tag == tag && twin(rank, slot.face & 7U) == open_face &&
          join(side, side_of(rank, slot.face & 7U, table_.cell(rank))))
        return;
    }
  }

  /// Gives the corners of `to` at the first three of `from`, or no_entry if the faces differ.
  static std::uint32_t matching_corners(const Side& from, const Side& to) {
    const std::size_t size = from.layout->size;
    if (size != to.layout->size) return no_entry;
    std::array<std::size_t, 4> match{};
    unsigned found = 0;
    std::uint32_t corners = 0;
    for (std::size_t i = 0; i < size; ++i) {
      while (match[i] < size && to.places[match[i]] != from.places[i]) ++match[i];
      if (match[i] == size) return no_entry;
      found |= 1U << match[i];
      if (i < 3) corners |= std::uint32_t{to.layout->corners[match[i]]} << (3 * i);
    }
    const bool keeps_diagonals = size < 4 || match[0] + match[3] == 3;
    return found + 1 == 1U << size && keeps_diagonals ? corners : no_entry;
  }

  Point centre(std::size_t rank) const {
    const LinearCell cell = table_.cell(rank);
    return centre_of(corner_positions(table_, cell), corner_set(cell.shape, table_.dimension));
  }

  bool lie_on_one_side(const Side& a, const Side& b, std::uint32_t corners_in_b) const {
    using namespace point_arithmetic;
    if (table_.dimension == 3) {
      const auto& own = a.layout->corners;
      const bool differ_in_hand = ((flags_[a.rank] ^ flags_[b.rank]) & left_handed_cell) != 0;
      return (is_above(own[0] + 8U * own[1] + 64U * own[2]) == is_above(corners_in_b)) !=
             differ_in_hand;
    }
    const Point start = table_.points.span()[a.places[0]].exact();
    const Point edge = table_.points.span()[a.places[1]].exact() - start;
    const Point first = cross(edge, centre(a.rank) - start);
    const Point second = cross(edge, centre(b.rank) - start);
    return dot(first, second) > 0.9999 * norm(first) * norm(second);
  }

  bool join(const Side& a, const Side& b) {
    using namespace point_arithmetic;
    const std::uint32_t in_b = matching_corners(a, b);
    if (in_b == no_entry || a.rank == b.rank) return false;
    if (!lie_on_one_side(a, b, in_b)) {
      link(a, b, in_b);
      link(b, a, matching_corners(b, a));
      return true;
    }
    // A ghost cell that is not flagged repeats another cell, which is no fold.
    if (!notes_folds_ || norm(centre(a.rank) - centre(b.rank)) < 1e-3) return false;
    for (std::uint8_t* flags : {&flags_[a.rank], &flags_[b.rank]})
      *flags |= (*flags & folded_cell) != 0 ? tangled_cell : folded_cell;
    return false;
  }

  void link(const Side& from, const Side& to, std::uint32_t corners) {
    const bool is_general = table_.layout == CellLayout::general;
    const std::size_t top = is_general ? static_cast<std::size_t>(to.shape) : to.face;
    twin(from.rank, from.face) = static_cast<std::uint32_t>(to.rank | top << top_bits_shift);
    if (is_general) table_.record(from.rank)[14 + from.face / 3] |= corners << (9 * (from.face % 3));
  }

  CellTable& table_;
  std::vector<std::uint8_t>& flags_;
  std::vector<Slot> slots_;
  bool notes_folds_ = false;
};

std::size_t count_open_faces(const CellTable& table) {
  std::atomic<std::size_t> sum = 0;
  parallel_for(table.size(), 1U << 15U, [&](std::size_t begin, std::size_t end) {
    std::size_t count = 0;
    for (std::size_t rank = begin; rank < end; ++rank) {
      const CellFaces& faces = faces_of(table.cell(rank).shape, table.dimension);
      for (std::size_t face = 0; face < 6; ++face)
        if (faces[face].size > 0 && table.is_open(rank, face)) ++count;
    }
    sum += count;
  });
  return sum;
}

}  // namespace

void find_same_points(CellTable& table) {
  const std::span<const FixedPoint> points = table.points.span();
  std::vector<std::uint32_t> slots(std::bit_ceil(points.size() + points.size() / 2), no_entry);
  std::vector<std::uint32_t> same(points.size());
  bool has_repeats = false;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(points[i]);
    std::size_t slot = scrambled(scrambled(words[0]) + words[1]) & (slots.size() - 1);
    while (slots[slot] != no_entry && points[slots[slot]] != points[i])
      slot = (slot + 1) & (slots.size() - 1);
    if (slots[slot] == no_entry) slots[slot] = static_cast<std::uint32_t>(i);
    same[i] = slots[slot];
    has_repeats = has_repeats || same[i] != i;
  }
  if (has_repeats) table.same_points = std::move(same);
}

void link_twins(CellTable& table, std::vector<std::uint8_t>& flags) {
  // Most faces find their twins within a run of cells whose hash table stays in the cache.
  constexpr std::size_t run = 16384;
  const std::size_t faces_per_cell = table.layout == CellLayout::tetrahedra ? 4 : 6;
  parallel_for(divide_up(table.size(), run), 1, [&](std::size_t begin, std::size_t end) {
    TwinFinder finder(table, flags);
    for (std::size_t first = begin * run; first < end * run; first += run) {
      const std::size_t last = std::min(first + run, table.size());
      finder.match(first, last, faces_per_cell * (last - first), false);
    }
  });
  TwinFinder(table, flags).match(0, table.size(), count_open_faces(table), true);
  table.open_faces = count_open_faces(table);
}

}  // namespace clabi::detail
