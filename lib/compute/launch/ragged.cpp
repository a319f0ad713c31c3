#include "compute/launch/ragged.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "compute/launch/kernel_state.hpp"
#include "compute/program/preprocessed.hpp"
#include "compute/program/program_state.hpp"
#include "compute/source/rewrite.hpp"
#include "compute/state.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// The work-item functions that would answer for one piece, and that `range_support` replaces.
constexpr auto replaced_functions = std::to_array<std::string_view>(
    {"get_global_size", "get_num_groups", "get_group_id", "get_global_offset",
     "get_global_linear_id", "get_enqueued_local_size"});

/// These would answer for one piece too, and only the driver knows their right values.
constexpr auto irreplaceable_functions =
    std::to_array<std::string_view>({"get_enqueued_num_sub_groups", "get_max_sub_group_size"});

constexpr std::string_view range_support = R"(
#define reqd_work_group_size work_group_size_hint
#define __reqd_work_group_size__ work_group_size_hint
size_t clabi_on_axis(uint4 v, uint d) { return d == 0 ? v.x : d == 1 ? v.y : d == 2 ? v.z : 1; }
size_t clabi_group_id(uint4 group, uint d) { return get_global_id(d) / clabi_on_axis(group, d); }
#define clabi_get_global_size(d) clabi_on_axis(clabi_items, d)
#define clabi_get_num_groups(d) clabi_on_axis((clabi_items + clabi_group - 1) / clabi_group, d)
#define clabi_get_group_id(d) clabi_group_id(clabi_group, d)
#define clabi_get_global_offset(d) ((void)(d), (size_t)0)
#define clabi_get_global_linear_id() \
  ((get_global_id(2) * clabi_items.y + get_global_id(1)) * clabi_items.x + get_global_id(0))
#define clabi_get_enqueued_local_size(d) clabi_on_axis(clabi_group, d)
)";

[[noreturn]] void refuse_ragged(const KernelState& state, const LaunchShape& shape,
                                std::string_view cause) {
  const auto spelled = [&](const Sizes& sizes) {
    return fmt::to_string(fmt::join(std::span(sizes).first(shape.dimensions), " x "));
  };
  throw InputError(failure("ragged_range",
                           "kernel {}: the range {} is no multiple of the group {}, so the last "
                           "groups would be smaller. {}, or round the range up and test the index",
                           state.signature.kernel, spelled(shape.items), spelled(shape.group),
                           cause));
}

/// Those of the built-in functions `names` that `kernel` calls, directly or not.
std::vector<std::string_view> calls_among(Tokens names, const Preprocessed& source,
                                          std::string_view kernel) {
  const std::vector<std::string_view> reached = source.reached_from(kernel);
  std::vector<std::string_view> called;
  for (const std::string_view name : names) {
    if (std::ranges::count(reached, name) > 0 && source.definitions(name).empty())
      called.push_back(name);
  }
  return called;
}

/// A word which shows that a kernel with a fixed group size counts on all of a group's work-items:
/// they work together, or they are told apart with no look at how many there are.
std::string_view sign_of_full_groups(Tokens reached) {
  const bool asks_size = std::ranges::count(reached, "get_local_size") > 0;
  const auto found = std::ranges::find_if(reached, [&](std::string_view word) {
    if (word == "get_local_id" || word == "get_local_linear_id") return !asks_size;
    return word == "barrier" || word == "local" || word == "__local" ||
           word.starts_with("work_group_") || word.starts_with("sub_group_") ||
           word.starts_with("intel_sub_group_");
  });
  return found == reached.end() ? std::string_view() : *found;
}

/// Finds get_group_id(d) * get_local_size(d), which is not where a smaller group begins.
std::array<bool, 3> strides_by_local_size(Tokens reached) {
  std::array<bool, 3> axes{};
  // Each call takes four tokens.
  for (std::size_t i = 4; i + 4 < reached.size(); ++i) {
    const auto is_product = [&](std::string_view left, std::string_view right) {
      return reached[i - 4] == left && reached[i] == "*" && reached[i + 1] == right &&
             reached[i - 2] == reached[i + 3];
    };
    if (!is_product("get_group_id", "get_local_size") &&
        !is_product("get_local_size", "get_group_id"))
      continue;
    // A dimension that is no literal may be any.
    const std::size_t named = std::string_view("012").find(reached[i + 3].front());
    for (std::size_t axis = 0; axis < 3; ++axis) axes[axis] |= named == axis || named > 2;
  }
  return axes;
}

RaggedKernel build_ragged_kernel(const KernelState& state, const LaunchShape& shape) {
  const ProgramState& program = *Access::state(state.program);
  const std::string& name = state.signature.kernel;
  const auto refuse = [&](std::string_view cause) { refuse_ragged(state, shape, cause); };
  const Preprocessed source(program.device(), program.with_definitions(state.text));
  if (!source.is_whole()) {
    refuse(
        "clabi cannot find a file that the source includes, to see whether that matters. Name "
        "its folder in the program's flags");
  }
  const std::vector<std::string_view> reached = source.reached_from(name);
  const bool has_fixed_groups = state.limits.required[0] != 0;
  if (const auto sign = sign_of_full_groups(reached); has_fixed_groups && !sign.empty()) {
    refuse(fmt::format(
        "With reqd_work_group_size and `{}`, the kernel may rely on full groups. If it does not, "
        "give the group size with in_groups_of in place of that attribute",
        sign));
  }
  for (const std::string_view call : calls_among(irreplaceable_functions, source, name)) {
    refuse(fmt::format("{} would be wrong in them. Do without it", call));
  }

  const std::vector<std::string_view> calls = calls_among(replaced_functions, source, name);
  RaggedKernel ragged{state.kernel, !calls.empty(), strides_by_local_size(reached)};
  if (calls.empty() && !has_fixed_groups) return ragged;
  const auto refuse_call = [&](std::string_view call) {
    refuse(fmt::format(
        "clabi corrects {} for that, but only where it is spelled out in the body of a kernel that "
        "is in the source itself and that nothing calls. Move the call there",
        call));
  };
  std::string text = state.text;
  if (ragged.takes_range) {
    text = with_range_parameters(text, name, calls).value_or(text);
    const Preprocessed edited(program.device(), program.with_definitions(text));
    for (const std::string_view call : calls_among(calls, edited, name)) refuse_call(call);
  }
  const Built built = build_or_load(program.device(), program.complete(text, range_support));
  ragged.kernel = make_kernel(built.program, name);
  return ragged;
}

}  // namespace

RaggedKernel& ragged_kernel(KernelState& state, const LaunchShape& shape) {
  RaggedKernel& ragged =
      state.ragged ? *state.ragged : state.ragged.emplace(build_ragged_kernel(state, shape));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // A range of less than one group has only group 0.
    if (!ragged.strides_by_local_size[axis] || shape.items[axis] % shape.group[axis] == 0 ||
        shape.items[axis] < shape.group[axis])
      continue;
    refuse_ragged(state, shape,
                  fmt::format("get_group_id({0}) * get_local_size({0}) is not where such a group "
                              "begins. Use get_global_id({0}) - get_local_id({0})",
                              axis));
  }
  return ragged;
}

}  // namespace clabi::detail
