#include "io/meshes/join_blocks.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "clabi/error.hpp"
#include "io/bytes/input_file.hpp"
#include "io/fields/units.hpp"
#include "io/meshes/blocks.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

using ArrayKey = std::tuple<std::string, std::size_t, Centering>;

ArrayKey array_key(const ArrayInfo& array) {
  return {array.name, array.components, array.centering};
}

struct JoinedPart : SourcePart {
  int dimension = -1;
  std::map<ArrayKey, std::size_t> arrays{};
};

void hand_over_constant(std::size_t first, std::size_t count, double value,
                        const NumberSink& sink) {
  const std::vector<double> run(std::min<std::size_t>(count, 4096), value);
  for (std::size_t done = 0; done < count; done += run.size())
    sink(first + done, std::span(run).first(std::min(run.size(), count - done)));
}

class JoinedBlocks : public FieldSource {
 public:
  JoinedBlocks(std::vector<SourcePart> parts, const ReadOptions& options) {
    for (SourcePart& part : parts) add_part(std::move(part), options);
    for (const JoinedPart& part : parts_) dimension_ = std::max(dimension_, part.dimension);
    list_arrays();
    take_conventions();
    collect_blocks();
  }

  void read(std::size_t array, const NumberSink& sink) override {
    const ArrayInfo info = arrays.at(array);
    std::size_t first = 0;
    for (const JoinedPart& part : parts_) {
      const std::size_t count = info.components * sample_count(part.source->blocks, info.centering);
      const auto own = part.arrays.find(array_key(info));
      if (own == part.arrays.end()) {
        hand_over_constant(first, count, value_where_missing(info), sink);
      } else if (count > 0) {
        read_in_order(*part.source, own->second,
                      [&](std::size_t at, std::span<const double> run) { sink(first + at, run); });
        for (const Message& message : part.source->messages) say(message);
      }
      first += count;
    }
  }

  void keep_blocks_with(const std::vector<std::size_t>& chosen) override {
    const auto lacks = [&](const JoinedPart& part) {
      return !std::ranges::all_of(
          chosen, [&](std::size_t i) { return part.arrays.contains(array_key(arrays[i])); });
    };
    std::vector<std::string> names;
    for (const JoinedPart& part : parts_) {
      if (lacks(part) && part.dimension == dimension_) names.push_back(quote(part.name));
    }
    if (!names.empty()) warn_of_left_out(std::move(names), arrays[chosen.front()]);
    if (std::ranges::all_of(parts_, lacks)) {
      throw InputError(
          failure("no_vectors", "no block has all the components; save them on one grid"));
    }
    if (std::erase_if(parts_, lacks) == 0) return;
    collect_blocks();
    mesh = Mesh::view(blocks);
  }

 private:
  void add_part(SourcePart part, const ReadOptions& options) {
    if (auto* nested = dynamic_cast<JoinedBlocks*>(part.source.get())) {
      adopt_settings(*this, *nested);
      for (JoinedPart& inner : nested->parts_) parts_.push_back(std::move(inner));
      return;
    }
    settle_blocks(*part.source, options);
    adopt_settings(*this, *part.source);
    JoinedPart& added = parts_.emplace_back(JoinedPart{std::move(part)});
    added.dimension = greatest_dimension(added.source->blocks);
    for (std::size_t i = 0; i < added.source->arrays.size(); ++i)
      added.arrays.emplace(array_key(added.source->arrays[i]), i);
  }

  /// Of the arrays with one name, those are listed that the most blocks of full dimension have.
  void list_arrays() {
    std::map<ArrayKey, std::size_t> holders;
    std::map<std::string, std::size_t> most_holders;
    for (const JoinedPart& part : parts_) {
      for (const auto& [key, index] : part.arrays) {
        std::size_t& most = most_holders[std::get<0>(key)];
        most = std::max(most, holders[key] += part.dimension == dimension_ ? 1 : 0);
      }
    }
    std::map<ArrayKey, std::size_t> listed;
    for (const JoinedPart& part : parts_) {
      for (const ArrayInfo& array : part.source->arrays) {
        const ArrayKey key = array_key(array);
        if (holders[key] < most_holders[array.name]) continue;
        const auto [place, is_new] = listed.emplace(key, arrays.size());
        if (is_new) arrays.push_back({array.name, array.components, array.centering});
        if (part.dimension < dimension_) continue;
        ArrayInfo& whole = arrays[place->second];
        whole.is_active = whole.is_active || array.is_active;
        check_unit(whole.unit, array.unit, array.name, part);
      }
    }
  }

  void check_unit(std::string& whole, const std::string& own, const std::string& of,
                  const JoinedPart& part) {
    if (whole.empty()) whole = own;
    if (!lengths_differ(whole, own)) return;
    say(warning("units_disagree", "{} has {} in {}, and an earlier block in {}; convert one",
                quote(part.name), quote(of), quote(own), quote(whole)));
  }

  void take_conventions() {
    const auto first = std::ranges::find(parts_, dimension_, &JoinedPart::dimension);
    const FieldSource& model = *first->source;
    const auto conventions = [](FieldSource& of) {
      return std::tie(of.component_order, of.component_axes, of.axis_factors);
    };
    conventions(*this) = conventions(*first->source);
    axis_units = model.axis_units;
    for (const std::size_t own : model.default_vectors) {
      const auto found = std::ranges::find(arrays, array_key(model.arrays[own]), array_key);
      if (found != arrays.end())
        default_vectors.push_back(static_cast<std::size_t>(found - arrays.begin()));
    }
    if (default_vectors.size() < model.default_vectors.size()) default_vectors.clear();
    for (const JoinedPart& part : parts_) {
      if (part.dimension < dimension_) continue;
      check_unit(unit, part.source->unit, "positions", part);
      if (conventions(*part.source) == conventions(*this)) continue;
      throw InputError(failure("parts_disagree",
                               "{} and {} differ in the order or the directions of their "
                               "components; save them in the same way",
                               quote(first->name), quote(part.name)));
    }
  }

  void collect_blocks() {
    blocks.clear();
    for (const JoinedPart& part : parts_)
      blocks.insert(blocks.end(), part.source->blocks.begin(), part.source->blocks.end());
  }

  /// A block without one of the file's flags has nothing flagged.
  double value_where_missing(const ArrayInfo& array) const {
    const auto rule = std::ranges::find(masks, array.name, &MaskRule::array);
    if (rule == masks.end()) return std::nan("");
    return rule->masks(0) ? 1 : 0;
  }

  void warn_of_left_out(std::vector<std::string> names, const ArrayInfo& vectors) {
    constexpr std::size_t most = 5;
    const std::size_t count = names.size();
    names.resize(std::min(count, most));
    say(warning("blocks_left_out", "{} left out for lack of {}: {}{}",
                count == 1 ? "a block is" : fmt::format("{} blocks are", count),
                quote(vectors.name), fmt::to_string(fmt::join(names, ", ")),
                count > most ? " and more" : ""));
  }

  std::vector<JoinedPart> parts_;
  int dimension_ = -1;
};

}  // namespace

Message no_cells() {
  return failure("invalid_mesh",
                 "it has no cells; if it lists scattered points, join them first, as ParaView's "
                 "Delaunay 3D does");
}

void adopt_settings(FieldSource& whole, const FieldSource& part) {
  for (const Message& message : part.messages) whole.say(message);
  const auto add_rules = [](std::vector<MaskRule>& to, const std::vector<MaskRule>& rules) {
    const auto key = [](const MaskRule& rule) { return std::pair(rule.array, rule.only_on); };
    for (const MaskRule& rule : rules) {
      if (std::ranges::count(to, key(rule), key) == 0) to.push_back(rule);
    }
  };
  add_rules(whole.masks, part.masks);
  add_rules(whole.ghosts, part.ghosts);
  whole.dimensions.insert(part.dimensions.begin(), part.dimensions.end());
  const auto knowledge = [](const SourceTimes& of) {
    return std::pair(of.count, of.values.size());
  };
  // A list of files knows their times better than they do.
  if (knowledge(part.times) >= knowledge(whole.times)) whole.times = part.times;
  if (part.declared != Coordinates::cartesian) whole.declared = part.declared;
  const AxisEvidence& told = part.evidence;
  if (told.system != AxisEvidence::System::undeclared || told.names != AxisEvidence{}.names ||
      told.writer != AxisEvidence::Writer::unknown || told.is_meridional_plane) {
    whole.evidence = told;
  }
  whole.heeds.select |= part.heeds.select;
  whole.heeds.axis_order |= part.heeds.axis_order;
  whole.heeds.shape |= part.heeds.shape;
  whole.heeds.dtype |= part.heeds.dtype;
  whole.heeds.columns |= part.heeds.columns;
}

std::unique_ptr<FieldSource> join_blocks(std::vector<SourcePart> parts,
                                         const ReadOptions& options) {
  if (parts.empty()) throw InputError(no_cells());
  if (parts.size() == 1) return std::move(parts.front().source);
  for (const SourcePart& part : parts) {
    if (!part.source->is_staggered) continue;
    throw InputError(
        failure("staggered_components",
                "{} has a C-grid, which cannot be one of several blocks; join the "
                "tiles with the model's own tool, or add {} if the files are snapshots",
                quote(part.name), Option{"series"}));
  }
  return std::make_unique<JoinedBlocks>(std::move(parts), options);
}

}  // namespace clabi::detail
