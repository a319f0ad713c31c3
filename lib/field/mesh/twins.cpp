#include "field/mesh/twins.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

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
        const auto bit = [&](unsigned axis) {
          return static_cast<double>(code >> (shift + axis) & 1U);
        };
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
  /// The first point at each corner's place. A corner that the face lacks has 0.
  std::array<std::uint32_t, 4> places;
  const CellFace* layout;
  std::uint32_t rank;
  std::uint8_t face;
  CellShape shape;
};

/// Keeps the faces that wait for a twin in chains, by the sum of their places. Along the curve few
/// wait at a time, and their sums are alike, so all that is in use stays in the cache.
class TwinFinder {
 public:
  TwinFinder(CellTable& table, std::vector<std::uint8_t>& flags) : table_(table), flags_(flags) {}

  /// Matches the open faces of these cells among each other, and returns how many stay open.
  std::size_t match(std::size_t first, std::size_t last, std::size_t chains, bool notes_folds) {
    notes_folds_ = notes_folds;
    chains_.assign(std::bit_ceil(chains), no_entry);
    waiting_.clear();
    spare_ = no_entry;
    std::size_t open = 0;
    for (std::size_t rank = first; rank < last; ++rank) {
      const LinearCell cell = table_.cell(rank);
      const CellFaces& layouts = faces_of(cell.shape, table_.dimension);
      for (std::uint8_t face = 0; face < 6; ++face) {
        if (layouts[face].size == 0 || twin(rank, face) != open_face) continue;
        Side side{{}, &layouts[face], static_cast<std::uint32_t>(rank), face, cell.shape};
        std::size_t sum = 0;
        for (std::size_t i = 0; i < side.layout->size; ++i) {
          const std::uint32_t point = cell.points[side.layout->corners[i]];
          sum += side.places[i] = table_.same_points.empty() ? point : table_.same_points[point];
        }
        open = offer(side, chains_[sum & (chains_.size() - 1)]) ? open - 1 : open + 1;
      }
    }
    return open;
  }

 private:
  struct Waiting {
    Side side;
    std::uint32_t next;
  };

  std::uint32_t& twin(std::size_t rank, std::size_t face) {
    return table_.record(rank)[table_.record_size() / 2 + face];
  }

  /// Says whether the face has found its twin. If not, it joins the chain.
  bool offer(const Side& side, std::uint32_t& chain) {
    const auto mixed = [](const Side& s) {
      return s.places[0] ^ s.places[1] ^ s.places[2] ^ s.places[3];
    };
    std::uint32_t* link = &chain;
    // Only a mesh that repeats one face very often has long chains, and such faces may stay open.
    for (std::size_t tried = 0; *link != no_entry && tried < 256; ++tried) {
      Waiting& other = waiting_[*link];
      if (mixed(other.side) == mixed(side) && join(side, other.side)) {
        const std::uint32_t freed = std::exchange(*link, other.next);
        other.next = std::exchange(spare_, freed);
        return true;
      }
      link = &other.next;
    }
    if (spare_ == no_entry) {
      spare_ = static_cast<std::uint32_t>(waiting_.size());
      waiting_.push_back({side, no_entry});
    }
    const std::uint32_t taken = std::exchange(spare_, waiting_[spare_].next);
    waiting_[taken] = {side, std::exchange(chain, taken)};
    return false;
  }

  static std::uint32_t first_corners(const Side& side) {
    const auto& own = side.layout->corners;
    return own[0] + 8U * own[1] + 64U * own[2];
  }

  /// Gives the corners of `to` at the first three of `from`, or no_entry if the faces differ.
  static std::uint32_t matching_corners(const Side& from, const Side& to) {
    const std::size_t size = from.layout->size;
    if (size != to.layout->size) return no_entry;
    if (from.places == to.places) return first_corners(to);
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
      const bool differ_in_hand = ((flags_[a.rank] ^ flags_[b.rank]) & left_handed_cell) != 0;
      return (is_above(first_corners(a)) == is_above(corners_in_b)) != differ_in_hand;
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
    const std::size_t top = is_general ? static_cast<std::size_t>(to.shape) : std::size_t{to.face};
    twin(from.rank, from.face) = static_cast<std::uint32_t>(to.rank | top << top_bits_shift);
    if (is_general)
      table_.record(from.rank)[14 + from.face / 3] |= corners << (9 * (from.face % 3));
  }

  CellTable& table_;
  std::vector<std::uint8_t>& flags_;
  std::vector<std::uint32_t> chains_;
  std::vector<Waiting> waiting_;
  /// The entries that are free again form a chain too.
  std::uint32_t spare_ = no_entry;
  bool notes_folds_ = false;
};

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
  // The runs do not depend on the threads, so neither does the choice among faces that repeat.
  constexpr std::size_t run = 1U << 17U;
  std::atomic<std::size_t> open = 0;
  parallel_for(divide_up(table.size(), run), 1, [&](std::size_t begin, std::size_t end) {
    TwinFinder finder(table, flags);
    for (std::size_t first = begin * run; first < end * run; first += run) {
      const std::size_t last = std::min(first + run, table.size());
      open += finder.match(first, last, last - first, false);
    }
  });
  table.open_faces = TwinFinder(table, flags).match(0, table.size(), open, true);
}

}  // namespace clabi::detail
