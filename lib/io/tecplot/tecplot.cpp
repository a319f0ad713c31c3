#include "io/tecplot/tecplot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "io/fields/refusals.hpp"
#include "io/fields/selection.hpp"
#include "io/tables/cells.hpp"
#include "io/tables/column_names.hpp"
#include "io/tables/lattice.hpp"
#include "io/tecplot/tecplot_zone.hpp"

namespace clabi::detail {
namespace {

class TecplotTable final : public Table {
 public:
  TecplotTable(TextFile text, const ReadOptions& options) : words_(std::move(text)) {
    file = words_.text.name();
    const TecplotOutline outline = read_tecplot_outline(words_);
    const std::size_t zone = choose_zone(outline.zones.size(), options);
    if (const std::string type = element_type(outline.zones[zone]); !type.empty()) {
      fail(outline.zones[zone].line,
           unstructured_grid("the zone has finite elements, of the type " + quote(type)));
    }
    layout_ = zone_layout(words_, outline, zone);
    for (std::size_t i = 0; i < layout_.variables.size(); ++i) {
      columns.push_back(column_of(outline.variables.empty() ? "" : outline.variables[i]));
      if (layout_.variables[i].is_on_cells) columns[i].centering = Centering::cells;
    }
    if (layout_.shape[1] * layout_.shape[2] > 1) ordered_shape = layout_.shape;
    name_columns(options.columns);
    find_numbers(outline, zone, false);
    if (has_unknown_packing_) find_packing(outline, zone);
    expect_at_most(layout_.count_of({}) * columns.size());
  }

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

  std::size_t choose_zone(std::size_t count, const ReadOptions& options) {
    const std::optional<std::size_t> chosen = selected_index(options, "zone", count);
    if (chosen || count > 1) dimensions["zone"] = count;
    if (!chosen && count > 1) {
      messages.push_back(warning("first_of_several",
                                 "only the first of {} zones is read; {} takes the second", count,
                                 Option{"select", "1", "zone"}));
    }
    return chosen.value_or(0);
  }

  /// Writers leave out either packing, since Tecplot's default has changed from POINT to BLOCK.
  /// The right one puts the points on a lattice. Failing that, the lines' lengths decide.
  void find_packing(const TecplotOutline& outline, std::size_t zone) {
    if (fills_lattice()) return;
    find_numbers(outline, zone, true);
    if (fills_lattice()) return;
    const std::uint64_t on_line = numbers_on_first_line(outline.zones[zone]);
    const bool is_block = on_line != columns.size() && on_line == layout_.count_of({});
    find_numbers(outline, zone, is_block);
    if (on_line == columns.size() || layout_.count_of({}) == 1) return;
    messages.push_back(
        at_line(outline.zones[zone].line,
                warning("packing_guessed", "the zone has no DATAPACKING, and is read as {}",
                        is_block ? "BLOCK" : "POINT")));
  }

  /// Whether the coordinates give each point of a lattice of two or three dimensions just one row.
  bool fills_lattice() {
    if (!ordered_shape) return false;
    try {
      PlacedRows rows{this, find_coordinates(columns)};
      if (std::ranges::count(rows.coordinates, std::optional<std::size_t>()) > 1) {
        rows.coordinates = {};
        const std::size_t rank = layout_.shape[2] > 1 ? 3 : 2;
        for (std::size_t i = 0; i < std::min(rank, columns.size()); ++i) rows.coordinates[i] = i;
      }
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

  /// Finds where each variable's numbers start. It goes back through the zones, since a variable
  /// may be shared from one to the next.
  void find_numbers(const TecplotOutline& outline, std::size_t chosen, bool is_block_by_default) {
    runs_.clear();
    homes_.assign(columns.size(), std::nullopt);
    for (Column& column : columns) column.fault.reset();
    std::vector<std::size_t> zone_of(columns.size(), chosen);
    for (std::size_t zone = outline.zones.size(); zone-- > 0;) {
      const bool is_needed = std::ranges::count(zone_of, zone) > 0;
      if (!is_needed && !element_type(outline.zones[zone]).empty()) continue;
      ZoneLayout layout = zone_layout(words_, outline, zone);
      if (!is_needed) continue;
      if (layout.is_packing_unknown) {
        layout.is_block = is_block_by_default;
        has_unknown_packing_ = true;
      }
      const std::vector<Home> homes = add_runs(outline.zones[zone], layout);
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (zone_of[i] != zone) continue;
        if (layout.variables.size() != columns.size() ||
            layout.count_of(layout.variables[i]) != layout_.count_of(layout_.variables[i])) {
          fail(outline.zones[chosen].line, "the zone shares a variable with one of another size");
        }
        if (layout.variables[i].is_stored()) homes_[i] = homes[i];
        zone_of[i] = layout.variables[i].shared_from.value_or(zone);
      }
    }
  }

  std::vector<Home> add_runs(const TecplotZone& zone, const ZoneLayout& layout) {
    std::vector<Home> homes(layout.variables.size());
    words_.seek({zone.data});
    if (!layout.is_block) runs_.push_back({words_.place(), 0});
    for (std::size_t i = 0; i < homes.size(); ++i) {
      if (!layout.variables[i].is_stored()) continue;
      if (layout.is_block) {
        runs_.push_back({words_.place(), 0});
        words_.skip_numbers(layout.count_of(layout.variables[i]));
      }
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

  TecplotWords words_;
  ZoneLayout layout_;
  bool has_unknown_packing_ = false;
  std::vector<Run> runs_;
  /// Where each column's numbers are. A passive variable has none.
  std::vector<std::optional<Home>> homes_;
};

}  // namespace

std::unique_ptr<Table> open_tecplot(TextFile text, const ReadOptions& options) {
  return std::make_unique<TecplotTable>(std::move(text), options);
}

}  // namespace clabi::detail
