#include "layout/fixes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/layout/detail/names.hpp"
#include "layout/declarations.hpp"
#include "layout/leaves.hpp"
#include "layout/scalars.hpp"

namespace clabi::detail {
namespace {

/// The cl_ types are as wide on every host as their namesakes on the device.
std::string declaration(const MemberRow& row, const Layout& type, bool for_host) {
  const Layout& element = innermost_element(type);
  const bool prefixed = for_host && element.kind != Layout::Kind::structure;
  return fmt::format("`{}{} {}{};`", prefixed ? "cl_" : "", describe_type(element),
                     row.member->name, array_suffix(type));
}

/// The type that would make `row` agree with `other`. Members of different names may cover
/// different bytes, so a member keeps its shape where another scalar is all that it needs.
Layout type_to_match(const MemberRow& row, const MemberRow& other) {
  const Scalar wanted = innermost_element(other.layout()).scalar;
  if (row.path == other.path || row.has_members() || other.has_members() ||
      scalar_size(innermost_element(row.layout()).scalar) != scalar_size(wanted) ||
      innermost_element(row.layout()).scalar == wanted) {
    return other.layout();
  }
  Layout type = row.layout();
  Layout* element = &type;
  while (element->kind == Layout::Kind::array) element = &element->members.front().layout;
  element->scalar = wanted;
  return type;
}

std::string padding_fix(std::size_t on_host, std::size_t on_device, const std::string& where) {
  return fmt::format("add `{} padding[{}];` {} on the {}",
                     on_host < on_device ? "cl_uchar" : "uchar",
                     std::max(on_host, on_device) - std::min(on_host, on_device), where,
                     on_host < on_device ? "host" : "device");
}

/// The member with no members of its own that comes just before `row`, or null.
const MemberRow* row_before(const FlatStruct& side, const MemberRow& row) {
  for (const MemberRow* each = &row; each != side.rows().data();) {
    if (!(--each)->has_members()) return each;
  }
  return nullptr;
}

/// Whether a member before `row` comes after its counterpart on the other side.
bool is_overtaken(const FlatStruct& side, const MemberRow& row, const FlatStruct& other,
                  const MemberRow& counterpart) {
  return std::any_of(side.rows().data(), &row, [&](const MemberRow& earlier) {
    const MemberRow* there = other.find(earlier.path);
    if (there == nullptr) there = other.find_alike(earlier.member->name);
    return there != nullptr && there->offset > counterpart.offset;
  });
}

}  // namespace

std::string fix_for_type(const MemberRow& on_host, const MemberRow& on_device) {
  return fmt::format("declare {} on the host, or {} on the device",
                     declaration(on_host, type_to_match(on_host, on_device), true),
                     declaration(on_device, type_to_match(on_device, on_host), false));
}

std::string fix_for_absence(const MemberRow& row, bool is_on_host) {
  if (is_on_host && is_opencl_keyword(row.member->name)) {
    return fmt::format("rename {}: it is a keyword of OpenCL C, where such a member vanishes",
                       row.path);
  }
  return fmt::format("add {} on the {}, or remove {} on the {}",
                     declaration(row, row.layout(), !is_on_host), is_on_host ? "device" : "host",
                     row.path, is_on_host ? "host" : "device");
}

std::string fix_for_offset(const FlatStruct& host, const MemberRow& on_host,
                           const FlatStruct& device, const MemberRow& on_device) {
  if (is_overtaken(host, on_host, device, on_device) ||
      is_overtaken(device, on_device, host, on_host)) {
    return "declare the members in the same order on both sides";
  }
  const MemberRow* ours = row_before(host, on_host);
  const MemberRow* theirs = row_before(device, on_device);
  const bool later_on_host = on_host.offset > on_device.offset;
  if (const MemberRow* extra = later_on_host ? ours : theirs; extra != nullptr) {
    const MemberRow* opposite = later_on_host ? theirs : ours;
    const bool is_renamed = opposite != nullptr && opposite->offset == extra->offset;
    if (!is_renamed && (later_on_host ? device : host).find(extra->path) == nullptr) {
      return fix_for_absence(*extra, later_on_host);
    }
  }
  if (theirs != nullptr) {
    // The host may spell a device's vector as a struct.
    const MemberRow* namesake = host.find(theirs->path);
    if (namesake != nullptr) ours = namesake;
    if (ours != nullptr && (ours == namesake || ours->offset == theirs->offset) &&
        ours->layout().size != theirs->layout().size) {
      return fmt::format("{} before it takes {} bytes on the host and {} on the device; {}",
                         ours->path, ours->layout().size, theirs->layout().size,
                         fix_for_type(*ours, *theirs));
    }
  }
  return padding_fix(on_host.offset, on_device.offset, "before " + on_host.path) +
         ", or pack and align both sides alike";
}

std::string fix_for_size(std::size_t on_host, std::size_t on_device) {
  return padding_fix(on_host, on_device, "at the end") + ", or pack and align both sides alike";
}

}  // namespace clabi::detail
