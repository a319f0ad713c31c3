// Which zones of a Tecplot file make the field. Zones are blocks, times, or boundaries.

#include "io/tecplot/tecplot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "clabi/error.hpp"
#include "io/fields/selection.hpp"
#include "io/meshes/join_blocks.hpp"
#include "io/tables/cells.hpp"
#include "io/tables/column_roles.hpp"
#include "io/tables/table_field.hpp"
#include "io/tecplot/tecplot_table.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

Message first_of_zones(std::size_t count) {
  return warning("first_of_several", "only the first of {} zones is read; {} takes the second",
                 count, Option{"select", "1", "zone"});
}

/// Mixes a number into a hash, as FNV-1a mixes a byte.
void mix_into(std::uint64_t& hash, double number) {
  hash = (hash ^ std::hash<double>()(number)) * 0x100000001b3U;
}

/// Where a zone's points lie.
struct ZonePoints {
  std::uint64_t hash = 0;
  Box box{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
};

bool nearly_coincide(const Box& one, const Box& other) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double slack = 0.05 * (one.max[axis] - one.min[axis]);
    if (std::abs(one.min[axis] - other.min[axis]) > slack ||
        std::abs(one.max[axis] - other.max[axis]) > slack) {
      return false;
    }
  }
  return true;
}

class ZoneChooser {
 public:
  ZoneChooser(TextFile text, const ReadOptions& options)
      : file_(std::make_shared<TecplotFile>(std::move(text))),
        all_(file_->outline.zones),
        options_(options),
        selected_(selected_index(options, "zone", all_.size())) {
    if (selected_ || all_.size() > 1) dimensions_["zone"] = all_.size();
  }

  std::unique_ptr<Table> one_table() {
    if (!selected_ && all_.size() > 1) messages_.push_back(first_of_zones(all_.size()));
    return table_of(selected_.value_or(0));
  }

  std::unique_ptr<FieldSource> field() {
    if (selected_ || all_.size() == 1) return field_of_table(one_table(), options_);
    zones_.resize(all_.size());
    std::iota(zones_.begin(), zones_.end(), std::size_t{0});
    keep_one_solution_time();
    if (keep_greatest_dimension() < 2 && zones_.size() > 1) {
      // Lists of points have no cells by which to meet.
      messages_.push_back(first_of_zones(zones_.size()));
      zones_.resize(1);
    }
    if (zones_.size() > 1) drop_repeated_places();
    check_total_size();
    std::vector<SourcePart> parts;
    for (const std::size_t zone : zones_) {
      std::unique_ptr<Table> table = table_of(zone);
      table->is_one_of_blocks = zones_.size() > 1;
      parts.push_back({fmt::format("zone {}", zone), field_of_table(std::move(table), options_)});
    }
    return join_blocks(std::move(parts), options_);
  }

 private:
  std::unique_ptr<Table> table_of(std::size_t zone) {
    std::unique_ptr<Table> table = table_of_zone(file_, zone, options_);
    table->dimensions = dimensions_;
    table->times = times_;
    table->messages.insert(table->messages.begin(), messages_.begin(), messages_.end());
    return table;
  }

  /// A static zone has no time, and belongs to all. Strand 0 is static if any zone is in another.
  std::vector<std::optional<double>> solution_times() const {
    const bool has_strands = std::ranges::any_of(all_, [](const TecplotZone& zone) {
      return !zone.setting("strandid").empty() && zone.setting("strandid") != "0";
    });
    std::vector<std::optional<double>> times;
    for (const TecplotZone& zone : all_) {
      const std::string_view text = zone.setting("solutiontime");
      std::optional<double>& time = times.emplace_back();
      if (text.empty() || (has_strands && zone.setting("strandid") == "0")) continue;
      time = cell_number(text, '.');
      if (std::isfinite(time.value_or(std::nan("")))) continue;
      fail_in_zone(file_->words, zone,
                   fmt::format("SOLUTIONTIME is {}; it must be a number", quote(text)));
    }
    return times;
  }

  void keep_one_solution_time() {
    const std::vector<std::optional<double>> times = solution_times();
    std::set<double> distinct;
    for (const std::optional<double>& time : times) {
      if (time) distinct.insert(*time);
    }
    times_.values.assign(distinct.begin(), distinct.end());
    if (distinct.size() < 2) return;
    times_.dimension = "time";
    times_.count = distinct.size();
    dimensions_["time"] = distinct.size();
    const std::optional<std::size_t> index = selected_index(options_, "time", distinct.size());
    if (!index) messages_.push_back(first_of_several("time", distinct.size()));
    const double chosen =
        *std::next(distinct.begin(), static_cast<std::ptrdiff_t>(index.value_or(0)));
    std::erase_if(zones_, [&](std::size_t zone) { return times[zone].value_or(chosen) != chosen; });
  }

  /// Returns that dimension.
  int keep_greatest_dimension() {
    int greatest = 0;
    for (const std::size_t zone : zones_) greatest = std::max(greatest, dimension_of(all_[zone]));
    const std::size_t lower = std::erase_if(
        zones_, [&](std::size_t zone) { return dimension_of(all_[zone]) < greatest; });
    if (lower > 0) {
      messages_.push_back(
          note("zones_passed_over", "{} of a lower dimension, such as a boundary, {} passed over",
               lower == 1 ? "1 zone" : fmt::format("{} zones", lower), lower == 1 ? "is" : "are"));
    }
    return greatest;
  }

  /// Zones that share their coordinates get the same object.
  const ZonePoints& points_of(Table& table, std::size_t zone) {
    std::vector<std::size_t> axes = present_columns(find_coordinates(table.columns));
    if (axes.size() < 2) {
      axes.resize(std::min<std::size_t>(table.columns.size(), table.fills_a_volume ? 3 : 2));
      std::iota(axes.begin(), axes.end(), std::size_t{0});
    }
    std::erase_if(axes, [&](auto i) { return table.columns[i].centering == Centering::cells; });
    std::vector<std::size_t> owners;
    for (const std::size_t column : axes) owners.push_back(file_->owners(zone)[column]);
    const auto [found, is_new] = points_.try_emplace(owners);
    ZonePoints& points = found->second;
    if (!is_new) return points;
    count_values(zone);
    table.scan(axes, [&](std::span<const double> position, std::uint64_t) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double value = axis < position.size() ? position[axis] : 0;
        mix_into(points.hash, value);
        points.box.min[axis] = std::min(points.box.min[axis], value);
        points.box.max[axis] = std::max(points.box.max[axis], value);
      }
    });
    return points;
  }

  std::uint64_t hash_of_elements(Table& table, std::size_t zone) {
    if (!table.has_elements) return 0;
    const auto [found, is_new] = element_hashes_.try_emplace(file_->owners(zone).back());
    if (!is_new) return found->second;
    for (const std::uint32_t node : table.read_elements().connectivity)
      mix_into(found->second, node);
    return found->second;
  }

  /// Many writers append a zone for each time, and give no SOLUTIONTIME.
  void drop_repeated_places() {
    std::set<std::pair<std::uint64_t, std::uint64_t>> places;
    std::vector<std::size_t> kept;
    const ZonePoints* first = nullptr;
    std::optional<std::size_t> overlapping;
    for (const std::size_t zone : zones_) {
      const std::unique_ptr<Table> table = table_of_zone(file_, zone, options_);
      const ZonePoints& points = points_of(*table, zone);
      if (!places.emplace(points.hash, hash_of_elements(*table, zone)).second) continue;
      kept.push_back(zone);
      if (first == nullptr) first = &points;
      if (!overlapping && first != &points && nearly_coincide(first->box, points.box))
        overlapping = zone;
    }
    if (kept.size() == 1) {
      messages_.push_back(first_of_zones(zones_.size()));
    } else if (kept.size() < zones_.size()) {
      messages_.push_back(warning("first_of_several",
                                  "{} of the {} zones lie where earlier ones do, and are taken for "
                                  "later times and left out; SOLUTIONTIME would let {} choose one",
                                  zones_.size() - kept.size(), zones_.size(), Option{"select"}));
    }
    if (overlapping) {
      messages_.push_back(
          warning("zones_overlap",
                  "zones {} and {} span the same box, and are read as blocks of one "
                  "field; if they are times, {} reads one",
                  kept.front(), *overlapping, Option{"select", "INDEX", "zone"}));
    }
    zones_ = std::move(kept);
  }

  /// Each block has its own copy of what it shares, so a small file could ask for much memory.
  void check_total_size() {
    values_ = 0;
    for (const std::size_t zone : zones_) count_values(zone);
  }

  void count_values(std::size_t zone) {
    const ZoneLayout& layout = file_->layout(zone);
    values_ += layout.count_of({}) * layout.variables.size() + layout.element_numbers();
    if (values_ / most_values_per_byte <= file_->words.text.size()) return;
    throw InputError(failure("bad_tecplot",
                             "its zones have more than the limit of {} values for each byte of the "
                             "file; {} reads one",
                             most_values_per_byte, Option{"select", "INDEX", "zone"}));
  }

  std::shared_ptr<TecplotFile> file_;
  const std::vector<TecplotZone>& all_;
  const ReadOptions& options_;
  std::optional<std::size_t> selected_;
  std::vector<std::size_t> zones_;
  std::map<std::string, std::size_t> dimensions_;
  SourceTimes times_;
  std::vector<Message> messages_;
  /// These are by the zones that have the numbers.
  std::map<std::vector<std::size_t>, ZonePoints> points_;
  std::map<std::size_t, std::uint64_t> element_hashes_;
  std::uint64_t values_ = 0;
};

}  // namespace

std::unique_ptr<Table> open_tecplot(TextFile text, const ReadOptions& options) {
  return ZoneChooser(std::move(text), options).one_table();
}

std::unique_ptr<FieldSource> open_tecplot_field(TextFile text, const ReadOptions& options) {
  return ZoneChooser(std::move(text), options).field();
}

}  // namespace clabi::detail
