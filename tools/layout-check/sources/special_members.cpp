#include "layout-check/sources/special_members.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/layout/reflect.hpp"
#include "layout/declarations.hpp"
#include "layout/member_rows.hpp"

namespace clabi::tools {
namespace {

using detail::Difference;

Difference error(const MemberFacts& member, std::string_view what, std::string fix) {
  return {true, {member.path}, fmt::format("{} {}", member.path, what), std::move(fix)};
}

Difference note(const MemberFacts& member, std::string_view what) {
  return {false, {member.path}, fmt::format("{} {}", member.path, what), ""};
}

Difference judge_on_device(const MemberFacts& member, SpecialType on_host, Usage usage) {
  if (member.special == SpecialType::pointer) {
    const bool host_fills_it = on_host == SpecialType::pointer;
    if (usage.may_share_pointers || (!usage.by_value && !host_fills_it)) {
      return note(member, "is a pointer, which means nothing on the host unless memory is shared");
    }
    return error(member, "is a pointer, and the host's addresses mean nothing on the device",
                 "pass the buffer as an argument of its own, and keep an index in the struct");
  }
  if (!usage.by_value || member.special == SpecialType::opaque) {
    return note(member, fmt::format("is {}, whose size each device chooses", member.spelling));
  }
  return error(
      member,
      fmt::format("is {}, which OpenCL C forbids in a struct passed by value", member.spelling),
      member.special == SpecialType::boolean
          ? "declare it cl_uchar on the host and uchar on the device"
          : "declare it cl_ulong on the host and ulong on the device");
}

const char* remark_on_host(SpecialType special) {
  switch (special) {
    case SpecialType::pointer: return "is a pointer on the host, so the kernel gets only a number";
    case SpecialType::bit_field:
      return "is a bit-field on the host; only its word is compared, not the order of the bits";
    case SpecialType::opaque:
      return "has a host type that OpenCL C lacks; only its bytes are compared";
    case SpecialType::boolean: return "is a bool on the host, which must get only 0 or 1 back";
    default: return "has a host type whose size each platform chooses";
  }
}

/// A kernel may hold the place of a host's pointer, or of a type that it lacks, with plain bytes.
/// This turns such members of the host into the same bytes.
Layout with_placeholders(const Record& host, const Layout& device) {
  Layout layout = host.layout;
  const std::vector<detail::MemberRow> device_rows = detail::member_rows(device);
  detail::edit_members(layout, [&](const detail::MemberRow& row, Member& member) {
    const SpecialType special = special_type_at(host, row.path);
    if (special != SpecialType::pointer && special != SpecialType::opaque) return;
    const std::size_t size = row.layout().size;
    const auto bytes = std::ranges::find_if(device_rows, [&](const detail::MemberRow& each) {
      const Scalar scalar = detail::innermost_element(each.layout()).scalar;
      return !each.has_members() && (scalar == Scalar::i8 || scalar == Scalar::u8) &&
             each.offset <= row.offset && each.offset + each.layout().size >= row.offset + size;
    });
    if (bytes == device_rows.end()) return;
    const Scalar byte = detail::innermost_element(bytes->layout()).scalar;
    member.layout = detail::array_layout(detail::scalar_layout(byte, false), size);
  });
  return layout;
}

}  // namespace

const MemberFacts* facts_at(const Record& record, const std::string& path) {
  const auto found = std::ranges::find(record.members, path, &MemberFacts::path);
  return found == record.members.end() ? nullptr : &*found;
}

SpecialType special_type_at(const Record& record, const std::string& path) {
  const MemberFacts* facts = facts_at(record, path);
  return facts != nullptr ? facts->special : SpecialType::none;
}

std::vector<Difference> compare_records(const Record& host, const Record& device,
                                        const Layout& measured, Usage usage) {
  std::vector<Difference> differences =
      detail::find_differences(with_placeholders(host, measured), measured);
  std::vector<Difference> found;
  for (const MemberFacts& member : device.members) {
    if (member.special == SpecialType::none) continue;
    found.push_back(judge_on_device(member, special_type_at(host, member.path), usage));
  }
  for (const MemberFacts& member : host.members) {
    if (member.special != SpecialType::none &&
        special_type_at(device, member.path) == SpecialType::none) {
      found.push_back(note(member, remark_on_host(member.special)));
    }
  }
  for (Difference& special : found) {
    // An earlier note on this member took it for an enum or an integer, so it is dropped.
    std::erase_if(differences, [&](const Difference& each) {
      return !each.is_error && each.members.front() == special.members.front();
    });
    differences.push_back(std::move(special));
  }
  std::ranges::stable_sort(differences, std::greater{}, &Difference::is_error);
  return differences;
}

}  // namespace clabi::tools
