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

/// Whether the member at `path` is a pointer that shares its bytes with a number, in a union.
bool is_pointer_beside_number(const Record& record, const Layout& layout, const std::string& path) {
  const std::vector<detail::MemberRow> rows = detail::member_rows(layout);
  const auto pointer = std::ranges::find(rows, path, &detail::MemberRow::path);
  if (pointer == rows.end() || special_type_at(record, path) != SpecialType::pointer) return false;
  return std::ranges::any_of(rows, [&](const detail::MemberRow& row) {
    return !row.has_members() && special_type_at(record, row.path) != SpecialType::pointer &&
           row.offset < pointer->offset + pointer->layout().size &&
           pointer->offset < row.offset + row.layout().size;
  });
}

/// Removes the members at these paths, and leaves all sizes and offsets as they are.
Layout without_members(Layout layout, const std::vector<std::string>& paths,
                       const std::string& prefix = "") {
  std::vector<Member> kept;
  for (Member& member : layout.members) {
    const std::string path = layout.kind == Layout::Kind::array ? prefix + "[0]"
                             : prefix.empty()                   ? member.name
                                                                : prefix + "." + member.name;
    if (std::ranges::count(paths, path) > 0) continue;
    member.layout = without_members(std::move(member.layout), paths, path);
    kept.push_back(std::move(member));
  }
  layout.members = std::move(kept);
  return layout;
}

Difference judge_on_device(const MemberFacts& member, SpecialType on_host, bool is_spare_view,
                           Usage usage) {
  if (member.special == SpecialType::pointer) {
    if (is_spare_view && !usage.by_value) {
      return note(member, "is a pointer in a union, so the kernel must use the other views");
    }
    if (is_spare_view && !usage.may_share_pointers) {
      return error(member, "is a pointer, which OpenCL C forbids in a struct passed by value",
                   "pass the struct in a buffer, or declare the pointer as a ulong on the device");
    }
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
                                        const Layout& measured, Usage usage, detail::Signs signs) {
  // Where both sides keep a pointer in a union with a number, the number is what they share.
  std::vector<std::string> spare_views;
  std::vector<Difference> found;
  for (const MemberFacts& member : device.members) {
    if (member.special == SpecialType::none) continue;
    const bool is_spare = member.special == SpecialType::pointer &&
                          is_pointer_beside_number(device, measured, member.path) &&
                          is_pointer_beside_number(host, host.layout, member.path);
    if (is_spare) spare_views.push_back(member.path);
    found.push_back(judge_on_device(member, special_type_at(host, member.path), is_spare, usage));
  }
  std::vector<Difference> differences =
      detail::find_differences(without_members(with_placeholders(host, measured), spare_views),
                               without_members(measured, spare_views), signs);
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
