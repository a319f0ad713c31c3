#include "io/fields/choose_vectors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "clabi/error.hpp"
#include "io/bytes/input_file.hpp"
#include "io/fields/refusals.hpp"
#include "io/fields/vector_candidates.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

std::string list_arrays(const FieldSource& source) {
  constexpr std::size_t most = 100;
  std::string listing;
  for (const ArrayInfo& array :
       std::span(source.arrays).first(std::min(most, source.arrays.size()))) {
    listing += fmt::format("\n  {} ({} component{}, on {})", quote(array.name), array.components,
                           array.components == 1 ? "" : "s",
                           array.centering == Centering::cells ? "cells" : "points");
  }
  if (source.arrays.size() > most)
    listing += fmt::format("\n  and {} more", source.arrays.size() - most);
  return with_left_out(plain(listing), source.messages).words;
}

[[noreturn]] void refuse(const FieldSource& source, std::string_view cause) {
  if (source.arrays.empty()) {
    throw InputError(with_left_out(failure("no_vectors", "it holds no arrays of numbers on a grid"),
                                   source.messages));
  }
  throw InputError(failure(
      "no_vectors",
      "{}. Name one array of vectors, or an array for each component, as in {}. It holds:{}", cause,
      Option{"vectors", "U,V,W"}, list_arrays(source)));
}

/// Each step forgives more: spaces at commas and a path's first slash, case, a unit, and a group.
std::string loosened(std::string_view name, int step) {
  if (step == 0) return std::string(name);
  if (name.starts_with('/')) name.remove_prefix(1);
  if (step > 2) name = name.substr(0, std::min(name.find(" ["), name.find(" (")));
  if (step > 3) name.remove_prefix(name.rfind('/') + 1);
  const std::string joined = fmt::to_string(fmt::join(split(name, ","), ","));
  return step > 1 ? lower_case(joined) : joined;
}

/// Finds an array by its name. Of two with one name, it takes the one on points.
std::optional<std::size_t> find_array(const FieldSource& source, const std::string& name) {
  for (int step = 0; step < 5; ++step) {
    const std::string wanted = loosened(name, std::min(step, 2));
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < source.arrays.size(); ++i) {
      const ArrayInfo& array = source.arrays[i];
      if (loosened(array.name, step) != wanted) continue;
      if (found && source.arrays[*found].name != array.name) {
        throw InputError(failure("ambiguous_name", "{} could be {} or {}; spell it in full",
                                 quote(name), quote(source.arrays[*found].name),
                                 quote(array.name)));
      }
      if (!found || source.arrays[*found].centering > array.centering) found = i;
    }
    if (found) return found;
  }
  return std::nullopt;
}

/// A name may have commas in it, and so have been taken for several.
std::vector<std::size_t> find_listed(const FieldSource& source,
                                     std::span<const std::string> names) {
  std::vector<std::size_t> found;
  while (!names.empty()) {
    std::size_t parts = names.size() + 1;
    std::optional<std::size_t> index;
    while (!index && --parts > 0) {
      index = find_array(source, fmt::to_string(fmt::join(names.first(parts), ",")));
    }
    if (!index) refuse(source, "it has no array " + quote(names.front()));
    found.push_back(*index);
    names = names.subspan(parts);
  }
  return found;
}

std::vector<std::size_t> by_name(const FieldSource& source, const std::vector<std::string>& names) {
  std::vector<std::size_t> chosen = find_listed(source, names);
  const ArrayInfo& first = source.arrays[chosen.front()];
  if (chosen.size() == 1) {
    if (holds_vectors(first)) return chosen;
    refuse(source, quote(first.name) + " does not have two or three components");
  }
  if (chosen.size() > 3) refuse(source, "vectors have two or three components");
  for (const std::size_t index : chosen) {
    const ArrayInfo& array = source.arrays[index];
    if (array.components != 1) refuse(source, quote(array.name) + " is more than one component");
    if (array.centering == first.centering) continue;
    throw InputError(
        staggered_components(fmt::format("one of {} and {} is on points and the other on cells",
                                         quote(first.name), quote(array.name))));
  }
  return chosen;
}

std::string names_of(const FieldSource& source, const std::vector<std::size_t>& arrays) {
  std::vector<std::string> names;
  for (const std::size_t index : arrays) names.push_back(quote(source.arrays[index].name));
  return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace

std::vector<std::size_t> choose_vectors(const FieldSource& source,
                                        const std::vector<std::string>& names) {
  if (!names.empty()) return by_name(source, names);
  if (auto likeliest = likeliest_vectors(source); !likeliest.empty()) return likeliest;
  refuse(source, "it holds no vectors");
}

std::vector<std::size_t> likeliest_vectors(const FieldSource& source) {
  if (!source.default_vectors.empty()) return source.default_vectors;
  const auto candidates = vector_candidates(source);
  return candidates.empty() ? std::vector<std::size_t>{} : candidates.front();
}

bool has_array(const FieldSource& source, const std::string& name) {
  return find_array(source, name).has_value();
}

std::size_t array_named(const FieldSource& source, const std::string& name) {
  if (const std::optional<std::size_t> index = find_array(source, name)) return *index;
  throw InputError(failure("no_such_array", "it has no array {}. It holds:{}", quote(name),
                           list_arrays(source)));
}

Message with_left_out(Message error, const std::vector<Message>& messages) {
  for (const Message& message : messages) {
    if (message.code == "array_left_out") error.words += "\n  " + message.words;
  }
  return error;
}

Message describe_choice(const FieldSource& source, const std::vector<std::size_t>& chosen) {
  constexpr std::size_t most = 6;
  std::vector<std::string> others;
  for (const auto& candidate : vector_candidates(source)) {
    // Points and cells may each have an array of one name.
    std::string names = names_of(source, candidate);
    if (others.size() < most && names != names_of(source, chosen) &&
        candidate.front() != chosen.front() && std::ranges::count(others, names) == 0)
      others.push_back(std::move(names));
  }
  Message choice = phrase("the vectors are {}", names_of(source, chosen));
  if (!others.empty()) {
    choice = phrase("{}; {} can choose {} instead", choice, Option{"vectors"},
                    fmt::to_string(fmt::join(others, " or ")));
  }
  return is_doubtful_choice(source, chosen)
             ? with_code(Severity::warning, "vectors_guessed", choice)
             : with_code(Severity::note, "vectors_chosen", choice);
}

}  // namespace clabi::detail
