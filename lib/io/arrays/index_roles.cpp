#include "io/arrays/index_roles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

std::size_t axis_of(char letter) { return static_cast<std::size_t>(letter - 'x'); }

std::string without(std::string letters, std::string_view unwanted) {
  std::erase_if(letters, [&](char letter) { return contains(unwanted, {&letter, 1}); });
  return letters;
}

/// The likeliest first. numpy.meshgrid gives yxz by default.
std::vector<std::string> spatial_orders(std::size_t rank, const RoleEvidence& evidence) {
  std::vector<std::string> orders;
  if (rank == 3) orders = {"zyx", "xyz", "yxz", "zxy", "xzy", "yzx"};
  if (rank == 2) orders = {"yx", "xy", "zx", "xz", "zy", "yz"};
  std::erase_if(orders, [&](const std::string& order) {
    if (!evidence.order) return false;
    return evidence.order == AxisOrder::xyz ? !std::ranges::is_sorted(order)
                                            : !std::ranges::is_sorted(order, std::greater());
  });
  return orders;
}

bool fits_axes(const StoredArray& array, const IndexRoles& roles, const RoleEvidence& evidence) {
  const std::string spatial = without(roles.letters, "ct");
  bool has_edges = false;
  for (const char letter : {'x', 'y', 'z'}) {
    const AxisPoints& axis = evidence.axes[axis_of(letter)];
    const std::size_t index = roles.letters.find(letter);
    if (index == std::string::npos && axis.values.size() > 1) return false;
    if (index == std::string::npos || axis.values.empty()) continue;
    const bool is_flat = axis.values.size() == 1 && array.shape[index] == 1;
    const std::size_t more = roles.centering == Centering::cells && !is_flat ? 1 : 0;
    if (axis.values.size() != array.shape[index] + more) return false;
    if (axis.mesh_rank == spatial.size() && spatial[axis.mesh_index] != letter) return false;
    has_edges = has_edges || more > 0;
  }
  return has_edges || roles.centering == Centering::points;
}

std::size_t size_at(const StoredArray& array, const std::string& letters, char letter) {
  return contains(letters, {&letter, 1}) ? array.shape[letters.find(letter)] : 0;
}

/// Every meaning that fits the array's shape.
std::vector<IndexRoles> fitting_roles(const StoredArray& array, const RoleEvidence& evidence) {
  std::vector<IndexRoles> fitting;
  for (const std::string& pattern : index_patterns(evidence)) {
    for (const std::string& order : spatial_orders(array.rank() + 1 - pattern.size(), evidence)) {
      const std::string letters = std::string(pattern).replace(pattern.find('*'), 1, order);
      const std::size_t components = size_at(array, letters, 'c');
      if (evidence.has_components && components != 2 && components != 3) continue;
      for (const Centering centering : {Centering::points, Centering::cells}) {
        if (fits_axes(array, {letters, centering}, evidence))
          fitting.push_back({letters, centering});
      }
    }
  }
  return fitting;
}

auto merit_of(const StoredArray& array, const IndexRoles& roles, const RoleEvidence& evidence) {
  const std::string spatial = without(roles.letters, "ct");
  const auto given = std::ranges::count_if(
      spatial, [&](char letter) { return !evidence.axes[axis_of(letter)].values.empty(); });
  const std::size_t times = size_at(array, roles.letters, 't');
  return std::tuple(given, times == evidence.times, times == 0,
                    size_at(array, roles.letters, 'c') == spatial.size());
}

std::optional<Message> doubt_about(const StoredArray& array, const IndexRoles& best,
                                   const std::vector<IndexRoles>& fitting,
                                   const RoleEvidence& evidence) {
  const std::string spatial = without(best.letters, "ct");
  bool could_turn = false;
  bool could_be_time = false;
  bool could_move_components = false;
  for (const IndexRoles& other : fitting) {
    const std::string its_spatial = without(other.letters, "ct");
    if (contains(other.letters, "t") != contains(best.letters, "t")) {
      could_be_time =
          could_be_time || (evidence.axes[2].values.empty() && contains(other.letters, "t") &&
                            size_at(array, best.letters, 'c') != 3);
    } else if (other.letters.find('c') != best.letters.find('c')) {
      could_move_components = true;
    } else if (its_spatial != spatial && std::ranges::is_permutation(its_spatial, spatial)) {
      could_turn = true;
    }
  }
  if (!could_turn && !could_be_time && !could_move_components) return std::nullopt;
  return warning(
      "axis_order_guessed", "the indices of {} are assumed to be {}{}{}{}", described(array),
      spelled_roles(best.letters),
      could_turn ? phrase("; if x comes first, add {}", Option{"axis_order", "xyz"}) : Message{},
      could_be_time ? phrase("; if an index is time, add {}", Option{"select", "0", "time"})
                    : Message{},
      could_move_components ? "; if another is the component, save the components apart" : "");
}

[[noreturn]] void refuse_misfit(const StoredArray& array, const RoleEvidence& evidence) {
  std::vector<Message> asked;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t count = evidence.axes[axis].values.size();
    if (count > 0) asked.push_back(phrase("{} coordinates along {}", count, "xyz"[axis]));
  }
  if (!asked.empty() && evidence.order) asked.push_back(phrase("{}", Option{"axis_order"}));
  if (evidence.is_time_selected) asked.push_back(phrase("{}", Option{"select"}));
  throw InputError(failure(
      "shape_mismatch",
      "{} is not a grid of vectors{}{}; give it a shape such as (nz, ny, nx, 3) or (2, ny, nx), or "
      "save u, v and w apart",
      described(array), asked.empty() ? "" : " that fits ", joined(asked, ", ")));
}

}  // namespace

std::vector<std::string> index_patterns(const RoleEvidence& evidence) {
  auto patterns = evidence.has_components ? std::vector<std::string>{"*c",  "c*",  "t*c", "tc*",
                                                                     "ct*", "*ct", "*tc", "c*t"}
                                          : std::vector<std::string>{"*", "t*", "*t"};
  std::erase_if(patterns, [&](const std::string& pattern) {
    return evidence.is_time_selected && !contains(pattern, "t");
  });
  return patterns;
}

std::string spelled_roles(const std::string& letters) {
  std::vector<std::string> words;
  for (const char letter : letters) {
    words.emplace_back(letter == 'c' ? "component" : letter == 't' ? "time" : std::string{letter});
  }
  return fmt::format("[{}]", fmt::join(words, ", "));
}

IndexRoles find_roles(const StoredArray& array, const RoleEvidence& evidence) {
  const std::vector<IndexRoles> fitting = fitting_roles(array, evidence);
  if (fitting.empty()) refuse_misfit(array, evidence);
  IndexRoles best = *std::ranges::max_element(
      fitting, {}, [&](const IndexRoles& roles) { return merit_of(array, roles, evidence); });
  best.doubt = doubt_about(array, best, fitting, evidence);
  return best;
}

std::optional<std::string> roles_beside(const StoredArray& array, const StoredArray& lead,
                                        const std::string& lead_letters) {
  constexpr std::size_t widest_tensor = 9;
  const auto fits = [&](const std::string& letters) {
    for (std::size_t i = 0; i < letters.size() && i < array.rank(); ++i) {
      if (letters[i] == 'c' ? array.shape[i] > widest_tensor
                            : array.shape[i] != size_at(lead, lead_letters, letters[i])) {
        return false;
      }
    }
    return letters.size() == array.rank();
  };
  const std::string scalar = without(lead_letters, "c");
  const std::string steady = without(scalar, "t");
  for (const std::string& letters :
       {lead_letters, scalar, steady, scalar + 'c', 'c' + scalar, steady + 'c', 'c' + steady}) {
    if (fits(letters)) return letters;
  }
  return std::nullopt;
}

}  // namespace clabi::detail
