#include "compute/verify/probe_source.hpp"

#include <fmt/format.h>

#include "compute/source/rewrite.hpp"
#include "layout/scalars.hpp"

namespace clabi::detail {
namespace {

std::string report(const std::string& value) {
  return fmt::format("  *clabi_report++ = {};\n", value);
}

/// A device without cl_khr_fp16 can store a half but not evaluate one.
bool has_testable_type(const Layout& layout) {
  return layout.members.empty() && layout.kind != Layout::Kind::structure &&
         layout.scalar != Scalar::f16;
}

std::string measure(const Layout& layout, const std::string& object) {
  std::string text = report(fmt::format("sizeof({})", object));
  if (has_testable_type(layout)) {
    const std::string scalar = layout.kind == Layout::Kind::vector ? object + ".s0" : object;
    text += report(fmt::format("sizeof({})", scalar));
    text += report(fmt::format("{0} < 0 ? ({0} > -2 ? 2 : 1) : 0", scalar));
  }
  for (const Member& member : layout.members) {
    if (layout.kind == Layout::Kind::array) {
      text += measure(member.layout, object + "[0]");
      continue;
    }
    const std::string inner = object + "." + member.name;
    text +=
        report(fmt::format("(global const uchar*)&{} - (global const uchar*)&{}", inner, object));
    text += measure(member.layout, inner);
  }
  return text;
}

std::string bits_of(Scalar scalar, const std::string& value) {
  const std::string_view bits = scalar_name(bits_type(scalar));
  if (is_floating(scalar)) return fmt::format("as_{}(({}){})", bits, scalar_name(scalar), value);
  return fmt::format("({}){}", bits, value);
}

std::string report_leaves(const Layout& layout, const std::string& object, std::string_view space,
                          int depth) {
  std::string text;
  if (layout.kind == Layout::Kind::structure) {
    for (const Member& member : layout.members) {
      text += report_leaves(member.layout, object + "." + member.name, space, depth);
    }
  } else if (layout.kind == Layout::Kind::array) {
    const std::string index = fmt::format("clabi_i{}", depth);
    text = fmt::format("  for (uint {0} = 0; {0} < {1}; ++{0}) {{\n{2}  }}\n", index, layout.length,
                       report_leaves(layout.members.front().layout,
                                     fmt::format("{}[{}]", object, index), space, depth + 1));
  } else {
    for (std::size_t i = 0; i < layout.length; ++i) {
      if (layout.scalar == Scalar::f16) {
        text += report(fmt::format("(({} const ushort*)&{})[{}]", space, object, i));
      } else {
        const bool vector = layout.kind == Layout::Kind::vector;
        text +=
            report(bits_of(layout.scalar, vector ? fmt::format("{}.s{:x}", object, i) : object));
      }
    }
  }
  return text;
}

}  // namespace

// Every access is volatile, because Oclgrind cannot run what its optimiser makes of 3-vectors.
std::string measuring_kernel(const std::vector<ProbeParameter>& parameters) {
  std::string body;
  for (const ProbeParameter& parameter : parameters) {
    body += measure(parameter.layout,
                    fmt::format("(*(volatile global const {}*)clabi_sample)", parameter.type));
  }
  return fmt::format(
      "kernel void clabi_measure(global const uchar* clabi_sample,"
      " volatile global ulong* clabi_report) "
      "{{\n{}}}\n",
      body);
}

std::size_t measurement_count(const Layout& layout) {
  std::size_t count = 3;
  for (const Member& member : layout.members) count += 1 + measurement_count(member.layout);
  return count;
}

Layout read_measurements(Layout layout, std::span<const std::uint64_t>& report) {
  const auto take = [&] {
    const std::uint64_t word = report.front();
    report = report.subspan(1);
    return word;
  };
  layout.size = take();
  if (has_testable_type(layout)) {
    const std::size_t width = take();
    const std::uint64_t sort = take();
    layout.scalar = find_scalar(width, sort == 2, sort != 0).value_or(layout.scalar);
  }
  for (Member& member : layout.members) {
    if (layout.kind == Layout::Kind::structure) member.offset = take();
    member.layout = read_measurements(std::move(member.layout), report);
  }
  if (layout.kind == Layout::Kind::array && layout.members.front().layout.size > 0) {
    layout.length = layout.size / layout.members.front().layout.size;
  }
  return layout;
}

std::string twin_kernel(const std::vector<ProbeParameter>& parameters) {
  std::string signature;
  std::string body;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const ProbeParameter& parameter = parameters[i];
    const std::string name = fmt::format("clabi_argument{}", i);
    if (parameter.kind == Parameter::Kind::value) {
      signature +=
          fmt::format(fmt::runtime(parameter.routed ? "global const {}* {}_routed, " : "{} {}, "),
                      parameter.type, name);
      if (parameter.routed && is_read_in_place(parameter.layout)) {
        body += report_leaves(parameter.layout, fmt::format("(*{}_routed)", name), "global", 0);
        continue;
      }
      if (parameter.routed)
        body += private_copy(parameter.type, parameter.layout, name, name + "_routed") + "\n";
      body += report_leaves(parameter.layout, name, "private", 0);
    } else {
      const char* space = parameter.kind == Parameter::Kind::constant ? "constant" : "global";
      signature += fmt::format("{} {}* {}, ", space, parameter.type, name);
      body += report_leaves(parameter.layout, name + "[1]", space, 0);
    }
  }
  return fmt::format("kernel void clabi_twin({}global ulong* clabi_report) {{\n{}}}\n", signature,
                     body);
}

}  // namespace clabi::detail
