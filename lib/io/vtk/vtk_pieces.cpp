#include "io/vtk/vtk_pieces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/vtk/piece_tiles.hpp"
#include "support/platform/path.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using Block = VtkPieces::Block;

constexpr std::size_t most_pieces = 1000000;

Extent overlap(Extent one, const Extent& other) {
  for (std::size_t low = 0; low < one.size(); low += 2) {
    one[low] = std::max(one[low], other[low]);
    one[low + 1] = std::min(one[low + 1], other[low + 1]);
  }
  return one;
}

bool is_empty(const Extent& e) { return e[0] > e[1] || e[2] > e[3] || e[4] > e[5]; }

bool fits_memory(const Extent& e) {
  const auto size = [&](std::size_t low) { return static_cast<double>(e[low + 1] - e[low] + 1); };
  return size(0) * size(2) * size(4) <= 0x1p48;
}

/// Calls visit(from, to, count) for each run of the values `first` to `end` of the block `stored`
/// that lies in `used`. `from` counts in the block, and `to` in the whole grid.
template <class Visit>
void for_each_row(const Block& stored, const Block& used, const Block& whole, std::size_t first,
                  std::size_t end, std::size_t width, const Visit& visit) {
  const auto wide = static_cast<std::int64_t>(width);
  const std::int64_t length = stored.shape[0] * wide;
  const auto last = static_cast<std::int64_t>(end);
  for (std::int64_t row = static_cast<std::int64_t>(first) / length; row * length < last; ++row) {
    const std::int64_t j = stored.start[1] + row % stored.shape[1];
    const std::int64_t k = stored.start[2] + row / stored.shape[1];
    if (j < used.start[1] || j >= used.start[1] + used.shape[1]) continue;
    if (k < used.start[2] || k >= used.start[2] + used.shape[2]) continue;
    const std::int64_t begin = row * length + (used.start[0] - stored.start[0]) * wide;
    const std::int64_t from = std::max(begin, static_cast<std::int64_t>(first));
    const std::int64_t count = std::min(begin + used.shape[0] * wide, last) - from;
    const std::int64_t to = (used.start[0] + whole.shape[0] * (j + whole.shape[1] * k)) * wide;
    if (count <= 0) continue;
    visit(static_cast<std::size_t>(from), static_cast<std::size_t>(to + from - begin),
          static_cast<std::size_t>(count));
  }
}

Region region_of(const Block& block, const AxisSequence& order) {
  Region region;
  for (std::size_t i = 0; i < 3; ++i) {
    region.first[order[i]] = static_cast<std::size_t>(block.start[i]);
    region.count[order[i]] = static_cast<std::size_t>(block.shape[i]);
  }
  return region;
}

/// How many values lie in any of the blocks. It works on the boxes between their faces, which are
/// far fewer than the values.
std::size_t count_covered(std::vector<Block> blocks) {
  std::array<std::vector<std::int64_t>, 3> faces;
  Block boxes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<std::int64_t>& cuts = faces[axis];
    for (const Block& block : blocks)
      cuts.insert(cuts.end(), {block.start[axis], block.start[axis] + block.shape[axis]});
    std::ranges::sort(cuts);
    cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
    const auto rank = [&](std::int64_t at) {
      return std::ranges::lower_bound(cuts, at) - cuts.begin();
    };
    for (Block& block : blocks) {
      const std::int64_t end = rank(block.start[axis] + block.shape[axis]);
      block.start[axis] = rank(block.start[axis]);
      block.shape[axis] = end - block.start[axis];
    }
    boxes.shape[axis] = std::ssize(cuts) - 1;
  }
  std::vector<bool> is_held(boxes.count());
  for (const Block& block : blocks) {
    for_each_row(block, block, boxes, 0, block.count(), 1,
                 [&](std::size_t, std::size_t to, std::size_t count) {
                   std::fill_n(is_held.begin() + static_cast<std::ptrdiff_t>(to), count, true);
                 });
  }
  std::size_t held = 0;
  for (std::size_t box = 0; box < is_held.size(); ++box) {
    std::size_t size = is_held[box] ? 1 : 0;
    std::size_t rest = box;
    for (const std::vector<std::int64_t>& cuts : faces) {
      const std::size_t i = rest % (cuts.size() - 1);
      size *= static_cast<std::size_t>(cuts[i + 1] - cuts[i]);
      rest /= cuts.size() - 1;
    }
    held += size;
  }
  return held;
}

}  // namespace

VtkPieces::VtkPieces(const VtkXmlFile& file, NamedFiles& named, const ReadOptions& options,
                     FieldSource& source)
    : file_(file), whole_(file.extent(file.dataset(), "WholeExtent")) {
  const XmlElement& dataset = file.dataset();
  if (is_empty(whole_)) file.fail(dataset, "WholeExtent is empty");
  if (!fits_memory(whole_)) file.fail(dataset, "WholeExtent has more points than fit any memory");
  for (const XmlElement& child : dataset.children) {
    if (child.name != "Piece") continue;
    if (file.kind().starts_with('P')) {
      add_source(child, named);
      continue;
    }
    const Extent extent = file.extent(child, "Extent");
    if (!is_empty(extent) && overlap(extent, whole_) != extent) {
      file.fail(child, "the Piece's Extent reaches outside WholeExtent");
    }
    add_piece(file, child, whole_);
  }
  if (pieces_.empty()) file.fail(dataset, "there is no Piece within WholeExtent");
  step_ = choose_xml_step(*first().file, *first().element, options, source);
  for (Piece& piece : pieces_) find_arrays(piece);
}

void VtkPieces::add_source(const XmlElement& listed, NamedFiles& named) {
  const Extent limits = listed.attributes.contains("Extent")
                            ? overlap(whole_, file_.extent(listed, "Extent"))
                            : whole_;
  std::string name = listed.attribute("Source");
  std::ranges::replace(name, '\\', '/');
  std::error_code error;
  const auto path = file_.path().parent_path() / path_of(name);
  const auto real_path = std::filesystem::canonical(path, error);
  const bool exists = !error && !name.empty();
  if (is_empty(limits)) {
    // An empty piece is not read, but it is part of the input all the same.
    if (exists) named.add(path);
    return;
  }
  if (!exists) {
    file_.fail(listed, fmt::format("the Piece's Source {} is missing; it belongs at {}",
                                   quote(name), printable(path.string())));
  }
  if (!sources_.contains(real_path)) sources_.emplace(real_path, named.add(path).open());
  const VtkXmlFile& source = sources_.at(real_path);
  if ("P" + source.kind() != file_.kind()) {
    file_.fail(listed, fmt::format("{} holds {}, not {}", quote(name),
                                   source.is_outside() ? "another dataset" : quote(source.kind()),
                                   file_.kind().substr(1)));
  }
  for (const XmlElement& child : source.dataset().children) {
    if (child.name == "Piece") add_piece(source, child, limits);
  }
  if (pieces_.size() > most_pieces) {
    file_.fail(listed, fmt::format("there are more than {} pieces", most_pieces));
  }
}

void VtkPieces::add_piece(const VtkXmlFile& file, const XmlElement& element, const Extent& limits) {
  const Extent stored = file.extent(element, "Extent");
  Piece piece{&file, &element, stored, overlap(stored, limits), {}};
  if (is_empty(piece.used)) return;
  if (!fits_memory(stored)) file.fail(element, "Extent has more points than fit any memory");
  pieces_.push_back(std::move(piece));
}

void VtkPieces::find_arrays(Piece& piece) const {
  const VtkXmlFile& file = *piece.file;
  for (const XmlElement& section : piece.element->children) {
    std::string_view axes = "xyz";
    const XmlElement* latest = nullptr;
    for (const XmlElement& listed : section.children) {
      if (listed.name != "DataArray" && listed.name != "Array") continue;
      // VTK leaves a blank offset for coordinates that are those of the time step before.
      const bool repeats = latest != nullptr && section.name == "Coordinates" &&
                           listed.attributes.contains("TimeStep") &&
                           trimmed(listed.attribute("offset", "0")).empty();
      if (!repeats) latest = &listed;
      if (!file.is_at_step(listed, step_)) continue;
      const XmlElement& array = *latest;
      Key key{section.name, section.name == "Points" ? "" : array.attribute("Name")};
      if (section.name == "Coordinates") {
        if (axes.empty()) file.fail(array, "Coordinates has more than three arrays");
        key.name = axes.front();
        axes.remove_prefix(1);
      } else if (section.name != "Points" && !section.name.ends_with("Data")) {
        continue;
      }
      piece.arrays.emplace(key, &array);
      // The cut may lie in an array that is never read.
      if (file.is_closed() || !xml_number_type(array) || section.name == "FieldData") continue;
      const std::size_t count = block_of(piece.stored, key).count() * file.components(array);
      if (count > 0) file.check(array, count);
    }
  }
}

Block VtkPieces::block_of(const Extent& extent, const Key& key) const {
  Block block;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool has_cells = key.section == "CellData" && whole_[2 * axis] < whole_[2 * axis + 1];
    const bool is_spanned = key.section != "Coordinates" || key.name.front() == "xyz"[axis];
    block.start[axis] = is_spanned ? extent[2 * axis] - whole_[2 * axis] : 0;
    block.shape[axis] =
        is_spanned ? extent[2 * axis + 1] - extent[2 * axis] + (has_cells ? 0 : 1) : 1;
  }
  return block;
}

const XmlElement& VtkPieces::array_of(const Piece& piece, const Key& key) {
  const auto found = piece.arrays.find(key);
  if (found != piece.arrays.end()) return *found->second;
  piece.file->fail(*piece.element, fmt::format("this Piece lacks {}{}", key.section,
                                               key.name.empty() ? "" : " " + quote(key.name)));
}

std::vector<VtkPieces::Share> VtkPieces::shares_of(const Key& key) const {
  const std::size_t width = first().file->components(array_of(first(), key));
  std::vector<Share> shares;
  std::map<const VtkXmlFile*, std::uint64_t> totals;
  for (const Piece& piece : pieces_) {
    const Block used = block_of(piece.used, key);
    if (used.count() == 0) continue;
    const Share& share = shares.emplace_back(
        Share{&piece, &array_of(piece, key), block_of(piece.stored, key), used});
    const VtkXmlFile& file = *piece.file;
    if (file.components(*share.array) != width) {
      file.fail(*share.array, fmt::format("the first Piece gives this array {} components", width));
    }
    file.check(*share.array, share.stored.count() * width);
    totals[&file] += share.stored.count() * width;
    if (totals[&file] > file.capacity()) {
      file.fail(*share.array, "the pieces declare more numbers than the file has room for");
    }
  }
  return shares;
}

/// A gap between pieces would be read as values that the file does not have.
void VtkPieces::check_coverage(const std::vector<Share>& shares, const Block& whole) const {
  std::size_t held = 0;
  std::vector<Block> blocks;
  for (const Share& share : shares) held += blocks.emplace_back(share.used).count();
  if (held >= whole.count()) held = count_covered(std::move(blocks));
  if (held == whole.count()) return;
  file_.fail(file_.dataset(),
             fmt::format("no Piece holds {} of the {} values in WholeExtent; {}",
                         whole.count() - held, whole.count(),
                         sources_.empty() ? "if the file is part of a set, name the set's .pvti, "
                                            ".pvtr or .pvts"
                                          : "list every piece, with its own Extent"));
}

std::vector<bool> VtkPieces::ghosts_of(const Share& share, const Key& key) {
  std::vector<bool> ghosts;
  for (const char* name : ghost_arrays) {
    const auto found = share.piece->arrays.find({key.section, name});
    if (found == share.piece->arrays.end()) continue;
    ghosts.resize(share.stored.count());
    share.piece->file->read(*found->second, ghosts.size(),
                            [&](std::size_t first, std::span<const double> flags) {
                              for (const double flag : flags)
                                ghosts[first++] = is_ghost(name, flag);
                            });
  }
  return ghosts;
}

void VtkPieces::read(const Key& key, const NumberSink& sink) const {
  const Block whole = block_of(whole_, key);
  const std::vector<Share> shares = shares_of(key);
  check_coverage(shares, whole);
  const std::size_t width = shares.front().piece->file->components(*shares.front().array);
  if (shares.size() == 1 && shares.front().stored == whole) {
    shares.front().piece->file->read(*shares.front().array, whole.count() * width, sink);
    return;
  }
  // A ghost may be stale or never filled in, so it counts only where no piece owns the value.
  std::vector<std::vector<bool>> ghosts;
  for (const Share& share : shares) ghosts.push_back(ghosts_of(share, key));
  std::vector<bool> is_owned;
  if (std::ranges::any_of(ghosts, [](const auto& flags) { return !flags.empty(); })) {
    is_owned.resize(whole.count());
  }
  for (std::size_t i = 0; i < shares.size() && !is_owned.empty(); ++i) {
    for_each_row(shares[i].stored, shares[i].used, whole, 0, shares[i].stored.count(), 1,
                 [&](std::size_t from, std::size_t to, std::size_t count) {
                   for (std::size_t n = 0; n < count; ++n) {
                     if (ghosts[i].empty() || !ghosts[i][from + n]) is_owned[to + n] = true;
                   }
                 });
  }
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const Share& share = shares[i];
    const auto place = [&](std::size_t first, std::span<const double> numbers) {
      const auto place_row = [&](std::size_t from, std::size_t to, std::size_t count) {
        std::size_t begin = 0;
        for (std::size_t n = ghosts[i].empty() ? count : 0; n <= count; ++n) {
          if (n < count && !(ghosts[i][(from + n) / width] && is_owned[(to + n) / width])) continue;
          if (n > begin) sink(to + begin, numbers.subspan(from - first + begin, n - begin));
          begin = n + 1;
        }
      };
      for_each_row(share.stored, share.used, whole, first, first + numbers.size(), width,
                   place_row);
    };
    share.piece->file->read(*share.array, share.stored.count() * width, place);
  }
}

std::unique_ptr<TileReader> VtkPieces::tiles(const Key& key, const AxisSequence& order) const {
  constexpr std::size_t most_kept_open = 16;
  const std::vector<Share> shares = shares_of(key);
  check_coverage(shares, block_of(whole_, key));
  const std::size_t width = shares.front().piece->file->components(*shares.front().array);
  std::vector<TiledPiece> tiled;
  for (const Share& share : shares) {
    const auto tiles_of = [&](const XmlElement& array, std::size_t components) {
      StoredNumbers numbers = share.piece->file->locate(array, share.stored.count() * components);
      return stored_tiles(
          packed_layout(std::move(numbers), region_of(share.stored, order), components, order),
          shares.size() <= most_kept_open ? KeptOpen::yes : KeptOpen::no);
    };
    tiled.push_back({region_of(share.used, order), tiles_of(*share.array, width)});
    for (const char* name : ghost_arrays) {
      const auto found = share.piece->arrays.find({key.section, name});
      if (found == share.piece->arrays.end() || shares.size() == 1) continue;
      tiled.back().ghosts = tiles_of(*found->second, 1);
      tiled.back().ghost_name = name;
    }
  }
  return joined_tiles(std::move(tiled), width);
}

bool VtkPieces::is_one_raw_array(const Key& key) const {
  return pieces_.size() == 1 && first().file->is_raw(array_of(first(), key));
}

}  // namespace clabi::detail
