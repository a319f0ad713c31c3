#include "io/tecplot/tecplot_table.hpp"

#include <algorithm>

#include "clabi/error.hpp"
#include "io/tables/cells.hpp"
#include "io/tables/column_names.hpp"
#include "io/tables/lattice.hpp"
#include "io/tables/table_mesh.hpp"
#include "io/tecplot/tecplot_elements.hpp"

namespace clabi::detail {
namespace {

class TecplotTable final : public Table {
 public:
  TecplotTable(std::shared_ptr<TecplotFile> source, std::size_t zone, const ReadOptions& options)
      : source_(std::move(source)),
        words_(source_->words),
        zone_(zone),
        layout_(source_->layout(zone)) {
    file = words_.text.name();
    const std::vector<std::string>& names = source_->outline.variables;
    for (std::size_t i = 0; i < layout_.variables.size(); ++i) {
      columns.push_back(column_of(names.empty() ? "" : names[i]));
      if (layout_.variables[i].is_on_cells) columns[i].centering = Centering::cells;
    }
    if (layout_.shape[1] * layout_.shape[2] > 1) ordered_shape = layout_.shape;
    has_elements = layout_.elements.has_value();
    fills_a_volume = dimension_of(header()) == 3;
    name_columns(options.columns);
    find_numbers(false);
    if (unpacked_zone_) find_packing(source_->outline.zones[*unpacked_zone_]);
    // Other zones may be held too.
    expect_at_most(layout_.count_of({}) * columns.size() * source_->outline.zones.size());
  }

  ListedCells read_elements() override { return read_zone_elements(*source_, zone_); }

 private:
  /// Numbers that follow each other: a variable's block, or `width` variables point by point.
  struct Run {
    TecplotWords::Place start;
    std::size_t width = 1;
  };
  struct Home {
    std::size_t run = 0;
    std::size_t index = 0;
  };
  /// For each place in a run's rows, which of the wanted columns it is.
  using Targets = std::vector<std::optional<std::size_t>>;

  const TecplotZone& header() const { return source_->outline.zones[zone_]; }

  /// Writers leave out either packing, since Tecplot's default has changed from POINT to BLOCK.
  /// The right one puts the points on a lattice, straight or bent. Failing that, the lines' lengths
  /// decide.
  void find_packing(const TecplotZone& zone) {
    for (const bool may_bend : {false, true}) {
      for (const bool is_block : {false, true}) {
        find_numbers(is_block);
        if (fills_lattice(may_bend)) return;
      }
    }
    const std::uint64_t on_line = numbers_on_first_line(zone);
    const bool is_block =
        on_line != columns.size() && (has_elements || on_line == layout_.count_of({}));
    find_numbers(is_block);
    if ((on_line == columns.size() && !has_elements) || layout_.count_of({}) == 1) return;
    messages.push_back(at_line(
        zone.line, warning("packing_guessed", "the zone has no DATAPACKING, and is read as {}",
                           is_block ? "BLOCK" : "POINT")));
  }

  /// Whether the coordinates give each point of a lattice of two or three dimensions just one row.
  bool fills_lattice(bool may_bend) {
    if (!ordered_shape) return false;
    try {
      PlacedRows rows{this, find_coordinates(columns)};
      if (std::ranges::count(rows.coordinates, std::optional<std::size_t>()) > 1) {
        rows.coordinates = {};
        const std::size_t rank = layout_.shape[2] > 1 ? 3 : 2;
        for (std::size_t i = 0; i < std::min(rank, columns.size()); ++i) rows.coordinates[i] = i;
      }
      if (may_bend) return has_sound_cells(rows);
      const std::optional<RowLattice> lattice = find_lattice(rows, Survey(rows));
      return lattice && lattice->holes == 0 && lattice->repeats == 0;
    } catch (const InputError&) {
      // The wrong packing may put a missing value among the coordinates.
      return false;
    }
  }

  std::uint64_t numbers_on_first_line(const TecplotZone& zone) {
    words_.seek({zone.data});
    std::uint64_t count = 0;
    for (const std::uint64_t line = words_.line(); count < zone.numbers; ++count) {
      words_.number();
      if (words_.line() != line) break;
    }
    return count;
  }

  /// Finds where each variable's numbers start, in this zone or in the one that it is shared from.
  void find_numbers(bool is_block_by_default) {
    runs_.clear();
    homes_.assign(columns.size(), std::nullopt);
    for (Column& column : columns) column.fault.reset();
    std::map<std::size_t, std::vector<Home>> homes_in;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::size_t owner = source_->owners(zone_)[i];
      const ZoneLayout& layout = source_->layout(owner);
      if (!layout.variables[i].is_stored()) continue;
      if (layout.is_packing_unknown && !unpacked_zone_) unpacked_zone_ = owner;
      const bool is_block = layout.is_packing_unknown ? is_block_by_default : layout.is_block;
      if (!homes_in.contains(owner)) homes_in[owner] = add_runs(owner, is_block);
      homes_[i] = homes_in[owner][i];
    }
  }

  std::vector<Home> add_runs(std::size_t zone, bool is_block) {
    const ZoneLayout& layout = source_->layout(zone);
    std::vector<Home> homes(layout.variables.size());
    if (!is_block) runs_.push_back({{source_->outline.zones[zone].data}, 0});
    for (std::size_t i = 0; i < homes.size(); ++i) {
      if (!layout.variables[i].is_stored()) continue;
      if (is_block) runs_.push_back({source_->block_starts(zone)[i], 0});
      homes[i] = {runs_.size() - 1, runs_.back().width++};
    }
    return homes;
  }

  void read_rows(std::span<const std::size_t> wanted, const RowVisitor& visit) override {
    if (wanted.empty()) return;
    std::map<std::size_t, std::pair<TecplotWords::Place, Targets>> readers;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const std::optional<Home>& home = homes_[wanted[i]];
      if (!home) continue;
      const Run& run = runs_[home->run];
      readers.try_emplace(home->run, run.start, Targets(run.width))
          .first->second.second[home->index] = i;
    }
    // Blocks lie far apart, so many rows are taken from each at a time.
    const std::size_t batch = std::max<std::size_t>(1024, (1U << 17U) / wanted.size());
    const std::uint64_t total = layout_.count_of(layout_.variables[wanted.front()]);
    for (std::uint64_t first = 0; first < total; first += batch) {
      std::vector<std::uint64_t> lines(std::min(batch, total - first));
      std::vector<double> values(lines.size() * wanted.size());
      for (auto& [run, reader] : readers) {
        words_.seek(reader.first);
        for (std::size_t row = 0; row < lines.size(); ++row) {
          read_row(reader.second, wanted, std::span(values).subspan(row * wanted.size()));
          if (lines[row] == 0) lines[row] = words_.line();
        }
        reader.first = words_.place();
      }
      for (std::size_t row = 0; row < lines.size(); ++row) {
        visit(std::span(values).subspan(row * wanted.size(), wanted.size()), lines[row]);
      }
    }
  }

  void read_row(const Targets& targets, std::span<const std::size_t> wanted,
                std::span<double> row) {
    for (const std::optional<std::size_t>& target : targets) {
      const std::string_view word = words_.number();
      if (!target) continue;
      const char mark = words_.decimal_mark();
      const std::optional<double> number = word.empty() ? std::nullopt : cell_number(word, mark);
      row[*target] = number ? *number : faulty_cell(wanted[*target], words_.line(), word, mark);
    }
  }

  std::shared_ptr<TecplotFile> source_;
  TecplotWords& words_;
  std::size_t zone_;
  const ZoneLayout& layout_;
  /// The first zone that has some of the numbers and does not state its packing.
  std::optional<std::size_t> unpacked_zone_;
  std::vector<Run> runs_;
  /// Where each column's numbers are. A passive variable has none.
  std::vector<std::optional<Home>> homes_;
};

}  // namespace

std::unique_ptr<Table> table_of_zone(std::shared_ptr<TecplotFile> file, std::size_t zone,
                                     const ReadOptions& options) {
  return std::make_unique<TecplotTable>(std::move(file), zone, options);
}

}  // namespace clabi::detail
