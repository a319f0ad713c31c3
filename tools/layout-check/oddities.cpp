#include "layout-check/oddities.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clabi::tools {
namespace {

using detail::Difference;

Difference error(const MemberFacts& member, std::string_view what, std::string fix) {
  return {true, {member.path}, fmt::format("{} {}", member.path, what), std::move(fix)};
}

Difference note(const MemberFacts& member, std::string_view what) {
  return {false, {member.path}, fmt::format("{} {}", member.path, what), ""};
}

Difference judge_on_device(const MemberFacts& member, const MemberFacts* on_host, Usage usage) {
  if (member.oddity == Oddity::pointer) {
    const bool host_fills_it = on_host != nullptr && on_host->oddity == Oddity::pointer;
    if (usage.may_share_pointers || (!usage.by_value && !host_fills_it)) {
      return note(member, "is a pointer, which means nothing on the host unless memory is shared");
    }
    return error(member, "is a pointer, and the host's addresses mean nothing on the device",
                 "pass the buffer as an argument of its own, and keep an index in the struct");
  }
  if (!usage.by_value || member.oddity == Oddity::opaque) {
    return note(member, fmt::format("is {}, whose size each device chooses", member.spelling));
  }
  return error(member,
               fmt::format("is {}, which OpenCL C forbids in a struct passed by value", member.spelling),
               member.oddity == Oddity::boolean
                   ? "declare it cl_uchar on the host and uchar on the device"
                   : "declare it cl_ulong on the host and ulong on the device");
}

const char* remark_on_host(Oddity oddity) {
  switch (oddity) {
    case Oddity::pointer: return "is a pointer on the host, so the kernel gets only a number";
    case Oddity::bit_field:
      return "is a bit-field on the host; only its word is compared, not the order of the bits";
    case Oddity::opaque: return "has a host type that OpenCL C lacks; only its bytes are compared";
    default: return "has a host type whose size each platform chooses";
  }
}

}  // namespace

const MemberFacts* facts_at(const Record& record, const std::string& path) {
  const auto found = std::ranges::find(record.members, path, &MemberFacts::path);
  return found == record.members.end() ? nullptr : &*found;
}

std::vector<Difference> find_oddities(const Record& host, const Record& device, Usage usage) {
  std::vector<Difference> found;
  for (const MemberFacts& member : device.members) {
    if (member.oddity == Oddity::none) continue;
    found.push_back(judge_on_device(member, facts_at(host, member.path), usage));
  }
  for (const MemberFacts& member : host.members) {
    const MemberFacts* on_device = facts_at(device, member.path);
    if (member.oddity != Oddity::none && (on_device == nullptr || on_device->oddity != member.oddity)) {
      found.push_back(note(member, remark_on_host(member.oddity)));
    }
  }
  return found;
}

}  // namespace clabi::tools
