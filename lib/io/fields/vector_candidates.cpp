#include "io/fields/vector_candidates.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "io/coordinates/axis_names.hpp"
#include "io/coordinates/component_names.hpp"
#include "io/fields/recipe.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// How the names of components differ.
struct Lettering {
  std::array<std::string_view, 3> marks;
  /// Such names speak of a velocity by themselves.
  bool is_velocity = false;
  /// Scalars are numbered too, so the rest of the name must be a vector's.
  bool is_numbered = false;
};

constexpr std::array<Lettering, 8> letterings{{{{"eastward", "northward", "upward"}, true},
                                               {{"zonal", "meridional", "vertical"}, true},
                                               {{"east", "north", "up"}, true},
                                               {{"x", "y", "z"}},
                                               {{"u", "v", "w"}, true},
                                               {{"[i]", "[j]", "[k]"}},
                                               {{"0", "1", "2"}, false, true},
                                               {{"1", "2", "3"}, false, true}}};

struct VectorCandidate {
  std::vector<std::size_t> arrays;
  /// The name, without its group, its unit and the mark of a component.
  std::string stem;
  bool is_lettered_as_velocity = false;
};

std::string stem_of(std::string_view name) {
  name = name.substr(0, name.find(" ["));
  name = name.substr(0, name.find(" ("));
  const std::vector<std::string_view> path = split(name, "/");
  std::string stem = lower_case(path.back());
  if (stem.empty() && path.size() > 1 && groups_components(path.end()[-2]))
    stem = lower_case(path.end()[-2]);
  std::erase_if(stem, [](char c) { return contains(" _-.:[]()", {&c, 1}); });
  return stem;
}

bool has_any(std::string_view stem, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(stem, part); });
}

bool is_any(std::string_view stem, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, stem) != names.end();
}

bool is_position(std::string_view stem) {
  return is_any(stem, {"", "c", "pos", "points", "xyz", "grid"}) ||
         has_any(stem, {"coord", "position"});
}

int likeness_to_velocity(const VectorCandidate& candidate) {
  const std::string& stem = candidate.stem;
  if (is_any(stem, {"ux", "vx", "uv", "uvw", "vel", "velocity", "wind", "flow"}) ||
      (stem.empty() && candidate.is_lettered_as_velocity)) {
    return 4;
  }
  // Beside u and v, ux and uy are derivatives.
  if (is_any(stem, {"u", "v"})) return candidate.arrays.size() == 1 ? 4 : 3;
  if (has_any(stem, {"vel", "wind", "wnd", "curr"}) && !contains(stem, "level")) return 2;
  return candidate.is_lettered_as_velocity || stem.starts_with("mom") ? 1 : 0;
}

bool is_seldom_traced(std::string_view stem) {
  return has_any(stem, {"normal", "color", "colour", "rgb", "coord", "position", "vorticity",
                        "gradient", "stress", "tau", "rms", "std", "err", "higherorderdegrees"});
}

bool is_named_as_vector(const VectorCandidate& candidate) {
  return likeness_to_velocity(candidate) > 0 ||
         is_any(candidate.stem, {"b", "bx", "bf", "bxf", "bcc", "e", "ex", "j", "jx", "mx"}) ||
         has_any(candidate.stem, {"vec", "field"});
}

bool is_plausible(const VectorCandidate& candidate, const Lettering& lettering) {
  if (!lettering.is_numbered) return lettering.is_velocity || !is_position(candidate.stem);
  return is_named_as_vector(candidate);
}

/// Components such as Br and Bphi count on a polar grid, or where there are no others.
void add_polar_sets(const FieldSource& source, std::vector<VectorCandidate>& candidates) {
  const AxisEvidence& evidence = source.evidence;
  const bool is_polar_grid = polar_axes_among(evidence.names).has_value() ||
                             (evidence.system != AxisEvidence::System::undeclared && !source.mesh);
  if (evidence.is_meridional_plane || (!is_polar_grid && !candidates.empty())) return;
  std::vector<VectorCandidate> sets;
  for (PolarSet& set : polar_sets(source.arrays)) {
    const std::string& first = source.arrays[set.arrays.front()].name;
    const VectorCandidate candidate{std::move(set.arrays), stem_of(set.name)};
    const bool is_of_grid =
        is_position(candidate.stem) || candidate.stem == "d" || axis_kind(first) != AxisKind::none;
    if (is_named_as_vector(candidate) || (set.is_spelled_out && !is_of_grid))
      sets.push_back(candidate);
  }
  candidates.insert(candidates.begin(), sets.begin(), sets.end());
}

/// Finds the sets of scalars whose names differ only in the mark of a component.
class ComponentSets {
 public:
  explicit ComponentSets(const FieldSource& source) : source_(source) {
    for (std::size_t i = 0; i < source.arrays.size(); ++i) {
      const ArrayInfo& array = source.arrays[i];
      if (array.components != 1) continue;
      exact_.emplace(Key{array.centering, array.name}, i);
      any_case_.emplace(Key{array.centering, lower_case(array.name)}, i);
    }
  }

  void add_to(std::vector<VectorCandidate>& candidates) {
    constexpr std::size_t longest_name = 256;
    for (const Lettering& lettering : letterings) {
      for (std::size_t i = 0; i < source_.arrays.size(); ++i) {
        const ArrayInfo& array = source_.arrays[i];
        if (array.components != 1 || array.name.size() > longest_name) continue;
        for (std::size_t at = 0; at < array.name.size() && !taken_.contains(i); ++at) {
          if (auto found = set_from(i, at, lettering)) {
            taken_.insert(found->arrays.begin(), found->arrays.end());
            candidates.push_back(std::move(*found));
          }
        }
      }
    }
  }

 private:
  using Key = std::pair<Centering, std::string>;

  /// The set that begins with an array whose name has a mark `at` this place.
  std::optional<VectorCandidate> set_from(std::size_t first, std::size_t at,
                                          const Lettering& lettering) const {
    const ArrayInfo& array = source_.arrays[first];
    const auto& marks = lettering.marks;
    // A plane of y and z may have no first component, and one of x and z no second.
    const auto is_marked = [&](std::string_view mark) {
      return lower_case(array.name.substr(at, mark.size())) == mark;
    };
    const std::size_t own = is_marked(marks[0]) ? 0 : 1;
    if (own == 1 && !is_marked(marks[1])) return std::nullopt;
    const auto renamed = [&](std::string_view mark) {
      std::string name = std::string(array.name).replace(at, marks[own].size(), mark);
      const bool is_capital = array.name[at] != marks[own].front();
      if (is_capital && !mark.empty()) name[at] = static_cast<char>(mark.front() - 'a' + 'A');
      return name;
    };
    VectorCandidate set{{}, stem_of(renamed("")), lettering.is_velocity};
    std::size_t missing = 2;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto found = axis == own ? first : scalar(array.centering, renamed(marks[axis]));
      if (found) set.arrays.push_back(*found);
      if (!found) missing = axis;
    }
    const bool fits = missing == 2 || (is_flat_along(source_, missing) && !lettering.is_numbered);
    if (set.arrays.size() < 2 || !fits || !is_plausible(set, lettering)) return std::nullopt;
    return set;
  }

  std::optional<std::size_t> scalar(Centering centering, const std::string& name) const {
    auto found = exact_.find({centering, name});
    if (found == exact_.end()) {
      found = any_case_.find({centering, lower_case(name)});
      if (found == any_case_.end()) return std::nullopt;
    }
    return taken_.contains(found->second) ? std::nullopt : std::optional(found->second);
  }

  const FieldSource& source_;
  std::map<Key, std::size_t> exact_;
  std::map<Key, std::size_t> any_case_;
  std::set<std::size_t> taken_;
};

std::vector<VectorCandidate> unranked_candidates(const FieldSource& source) {
  std::vector<VectorCandidate> candidates;
  for (std::size_t i = 0; i < source.arrays.size(); ++i) {
    if (holds_vectors(source.arrays[i]))
      candidates.push_back({{i}, stem_of(source.arrays[i].name)});
  }
  ComponentSets(source).add_to(candidates);
  add_polar_sets(source, candidates);
  return candidates;
}

}  // namespace

bool groups_components(std::string_view group) {
  const std::string name = lower_case(group);
  return has_any(name, {"veloc", "magnetic", "electric", "wind"}) ||
         is_any(name, {"b", "e", "j", "u", "v", "vel"});
}

std::vector<std::vector<std::size_t>> vector_candidates(const FieldSource& source) {
  std::vector<VectorCandidate> candidates = unranked_candidates(source);
  std::multimap<std::tuple<bool, bool, int, std::size_t, bool>, std::size_t, std::greater<>> ranks;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const VectorCandidate& candidate = candidates[i];
    const ArrayInfo& first = source.arrays[candidate.arrays.front()];
    ranks.emplace(
        std::tuple(!is_seldom_traced(candidate.stem), first.is_active && holds_vectors(first),
                   likeness_to_velocity(candidate), first.components * candidate.arrays.size(),
                   first.centering == Centering::points),
        i);
  }
  std::vector<std::vector<std::size_t>> ranked;
  for (const auto& rank : ranks) ranked.push_back(std::move(candidates[rank.second].arrays));
  return ranked;
}

bool is_doubtful_choice(const FieldSource& source, const std::vector<std::size_t>& chosen) {
  const std::vector<VectorCandidate> candidates = unranked_candidates(source);
  const auto own = std::ranges::find(candidates, chosen, &VectorCandidate::arrays);
  // The format's reader chose by more than names, and has said itself what it guessed.
  if (own == candidates.end()) return false;
  const ArrayInfo& first = source.arrays[chosen.front()];
  const auto is_rival = [&](const VectorCandidate& other) {
    const ArrayInfo& its_first = source.arrays[other.arrays.front()];
    if (its_first.name == first.name || is_seldom_traced(other.stem)) return false;
    if (first.is_active && !its_first.is_active) return false;
    return likeness_to_velocity(*own) < 2 ||
           likeness_to_velocity(other) >= likeness_to_velocity(*own);
  };
  return is_seldom_traced(own->stem) || std::ranges::any_of(candidates, is_rival);
}

}  // namespace clabi::detail
