#include "io/choose_vectors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "clabi/error.hpp"
#include "io/input_file.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

std::string list_arrays(const FieldSource& source) {
  std::string listing;
  for (const ArrayInfo& array : source.arrays) {
    listing += fmt::format("\n  {} ({} component{}, on {})", quote(array.name), array.components,
                           array.components == 1 ? "" : "s",
                           array.centering == Centering::cells ? "cells" : "points");
  }
  return listing;
}

[[noreturn]] void refuse(const FieldSource& source, std::string_view cause) {
  const std::string listing = list_arrays(source);
  if (listing.empty()) throw InputError("it holds no arrays of numbers");
  throw InputError(fmt::format(
      "{}. Name one array of vectors, or an array for each component, as in --vectors U,V,W. It "
      "holds:{}",
      cause, listing));
}

bool holds_vectors(const ArrayInfo& array) {
  return array.components == 2 || array.components == 3;
}

/// The exact name, or else the name in any letter case.
std::optional<std::size_t> find(const FieldSource& source, const std::string& name) {
  const auto& arrays = source.arrays;
  auto found = std::ranges::find(arrays, name, &ArrayInfo::name);
  if (found == arrays.end()) {
    found = std::ranges::find(arrays, lower_case(name),
                              [](const ArrayInfo& array) { return lower_case(array.name); });
  }
  if (found == arrays.end()) return std::nullopt;
  return static_cast<std::size_t>(found - arrays.begin());
}

std::vector<std::size_t> by_name(const FieldSource& source, const std::vector<std::string>& names) {
  // A name may have commas in it, and so have been taken for a list.
  for (const char* comma : {",", ", "}) {
    const auto whole = find(source, fmt::to_string(fmt::join(names, comma)));
    if (whole && holds_vectors(source.arrays[*whole])) return {*whole};
  }
  if (names.size() > 3) refuse(source, "vectors have two or three components");
  std::vector<std::size_t> chosen;
  for (const std::string& name : names) {
    const std::optional<std::size_t> index = find(source, name);
    if (!index) refuse(source, "it has no array " + quote(name));
    const ArrayInfo& array = source.arrays[*index];
    if (names.size() == 1) refuse(source, quote(name) + " does not have two or three components");
    if (array.components != 1) refuse(source, quote(name) + " is more than one component");
    chosen.push_back(*index);
    if (array.centering != source.arrays[chosen.front()].centering) {
      refuse(source, "the components must all be on points, or all on cells");
    }
  }
  return chosen;
}

std::vector<std::size_t> likeliest(const FieldSource& source) {
  const auto merit = [](const ArrayInfo& array) {
    const std::string name = lower_case(array.name);
    return std::tuple(holds_vectors(array), array.is_active,
                      name.starts_with("vel") || contains(name, "velocity") || name == "u",
                      array.components == 3);
  };
  const auto best = std::ranges::max_element(source.arrays, {}, merit);
  if (best != source.arrays.end() && holds_vectors(*best)) {
    return {static_cast<std::size_t>(best - source.arrays.begin())};
  }
  for (std::vector<std::string> names :
       {std::vector<std::string>{"u", "v", "w"}, {"vx", "vy", "vz"}}) {
    if (!find(source, names[2])) names.pop_back();
    if (find(source, names[0]) && find(source, names[1])) return by_name(source, names);
  }
  refuse(source, "it holds no vectors");
}

}  // namespace

std::vector<std::size_t> choose_vectors(const FieldSource& source,
                                        const std::vector<std::string>& names) {
  if (!names.empty()) return by_name(source, names);
  return source.default_vectors.empty() ? likeliest(source) : source.default_vectors;
}

std::size_t array_named(const FieldSource& source, const std::string& name) {
  if (const std::optional<std::size_t> index = find(source, name)) return *index;
  throw InputError(
      fmt::format("it has no array {}. It holds:{}", quote(name), list_arrays(source)));
}

std::string describe_choice(const FieldSource& source, const std::vector<std::size_t>& chosen) {
  std::vector<std::string> taken;
  std::vector<std::string> others;
  for (const std::size_t index : chosen) taken.push_back(quote(source.arrays[index].name));
  for (std::size_t i = 0; i < source.arrays.size(); ++i) {
    if (i != chosen.front() && holds_vectors(source.arrays[i])) {
      others.push_back(quote(source.arrays[i].name));
    }
  }
  std::string text = fmt::format("the vectors are {}", fmt::join(taken, ", "));
  if (others.empty()) return text;
  return fmt::format("{}; --vectors can choose {} instead", text, fmt::join(others, " or "));
}

}  // namespace clabi::detail
