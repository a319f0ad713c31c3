#include "io/coordinates/component_names.hpp"

#include <map>
#include <set>

#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::array<std::pair<Mark, std::string_view>, 12> mark_spellings{
    {{Mark::r, "radial radius rad rho r"},
     {Mark::theta, "colatitude colat theta th t θ"},
     {Mark::north, "northward meridional latitude north lat"},
     {Mark::phi, "phi ph p φ ϕ"},
     {Mark::east, "azimuthal tangential toroidal eastward longitude azimuth zonal east lon az"},
     {Mark::up, "vertical upward up"},
     {Mark::x, "x"},
     {Mark::y, "y"},
     {Mark::z, "axial z"},
     {Mark::one, "1"},
     {Mark::two, "2"},
     {Mark::three, "3"}}};

/// A name in lower case, as the texts before and after a mark.
using NameAround = std::pair<std::string, std::string>;

/// Gives every way to read a name. A mark begins the name or ends one of its words.
std::map<NameAround, Mark> mark_readings(std::string_view given) {
  constexpr std::size_t longest_name = 256;
  std::map<NameAround, Mark> readings;
  if (given.size() > longest_name) return readings;
  const std::string name = lower_case(given);
  for (const auto& [mark, spellings] : mark_spellings) {
    for (const std::string_view word : words_of(spellings)) {
      for (std::size_t at = name.find(word); at < name.size(); at = name.find(word, at + 1)) {
        const std::string after = name.substr(at + word.size());
        if (at == 0 || after.empty() || after.front() < 'a' || after.front() > 'z')
          readings.emplace(NameAround{name.substr(0, at), after}, mark);
      }
    }
  }
  return readings;
}

/// Numbers, Cartesian letters and polar ones do not mix in one vector, but for z.
bool go_together(const std::vector<Mark>& marks) {
  std::set<int> families;
  for (const Mark mark : marks) {
    if (mark != Mark::z) families.insert(mark < Mark::x ? 0 : mark < Mark::z ? 1 : 2);
  }
  return families.size() == 1 && std::set(marks.begin(), marks.end()).size() == marks.size() &&
         !(families.contains(2) && std::ranges::count(marks, Mark::z) > 0);
}

}  // namespace

ComponentMarks marks_in(const std::vector<std::string>& names) {
  if (names.empty()) return {};
  std::vector<std::map<NameAround, Mark>> readings;
  for (const std::string& name : names) readings.push_back(mark_readings(name));
  ComponentMarks marks;
  for (const auto& [around, mark] : readings[0]) {
    std::vector<Mark> found;
    for (const auto& other : readings) {
      if (other.contains(around)) found.push_back(other.at(around));
    }
    if (found.size() == readings.size() && go_together(found)) marks.all = found;
  }
  marks.is_cartesian = marks.has(Mark::x) || marks.has(Mark::y);
  return marks;
}

ComponentMarks component_marks(const FieldSource& source, const std::vector<std::size_t>& chosen) {
  if (chosen.empty()) return {};
  std::vector<std::string> names;
  for (const std::size_t i : chosen) names.push_back(source.arrays[i].name);
  ComponentMarks marks = marks_in(chosen.size() > 1 ? names : source.evidence.component_labels);
  const std::string name = lower_case(names.front());
  if (!marks.is_polar() && (contains(name, "xyz") || contains(name, "cart")))
    marks.is_cartesian = true;
  return marks;
}

std::vector<PolarSet> polar_sets(const std::vector<ArrayInfo>& arrays) {
  std::map<std::pair<NameAround, Centering>, std::map<Mark, std::size_t>> groups;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (arrays[i].components != 1) continue;
    for (const auto& [around, mark] : mark_readings(arrays[i].name)) {
      if (mark <= Mark::up || mark == Mark::z)
        groups[{around, arrays[i].centering}].emplace(mark, i);
    }
  }
  std::vector<PolarSet> sets;
  for (auto& [key, members] : groups) {
    // Three components that are not along z are those of a spherical vector.
    if (members.size() > 3) members.erase(Mark::z);
    ComponentMarks marks;
    PolarSet set{{}, key.first.first + key.first.second};
    for (const auto& [mark, array] : members) {
      marks.all.push_back(mark);
      set.arrays.push_back(array);
      if (mark != Mark::r && arrays[array].name.size() > set.name.size() + 2)
        set.is_spelled_out = members.contains(Mark::r);
    }
    if (marks.is_polar() && members.size() > 1 && members.size() < 4)
      sets.push_back(std::move(set));
  }
  std::ranges::stable_sort(sets, {}, [](const PolarSet& set) { return set.arrays.front(); });
  return sets;
}

}  // namespace clabi::detail
