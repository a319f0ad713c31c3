#include "layout/struct_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "support/arithmetic.hpp"

namespace clabi::detail {
namespace {

using MemberRun = std::vector<const Member*>;

std::size_t end_of(const Member* member) { return member->offset + member->layout.size; }

/// One member, or several that overlap.
struct Slot {
  std::size_t offset = 0;
  std::size_t end = 0;
  std::size_t alignment = 1;
  /// The alternatives of a union. Each is a run of members that do not overlap.
  std::vector<MemberRun> views{};

  void add(const Member* member, std::size_t member_alignment) {
    end = std::max(end, end_of(member));
    alignment = std::max(alignment, member_alignment);
    // A member continues the view that ends nearest before it.
    MemberRun* nearest = nullptr;
    for (MemberRun& view : views) {
      if (end_of(view.back()) > member->offset) continue;
      if (nearest == nullptr || end_of(view.back()) > end_of(nearest->back())) nearest = &view;
    }
    (nearest != nullptr ? *nearest : views.emplace_back()).push_back(member);
  }
};

std::vector<Slot> slots_of(const Layout& layout, bool is_packed) {
  std::vector<Slot> slots;
  for (const Member& member : layout.members) {
    if (slots.empty() || member.offset >= slots.back().end) slots.push_back({member.offset});
    slots.back().add(&member, is_packed ? 1 : member.layout.alignment);
  }
  return slots;
}

/// Whether a union lies off its alignment, or its own tail padding would cover the next member.
bool has_tight_union(const Layout& layout) {
  std::size_t end = 0;
  for (const Slot& slot : slots_of(layout, false)) {
    if (slot.offset < end || slot.offset % slot.alignment != 0) return true;
    end = round_up(slot.end, slot.alignment);
  }
  return false;
}

class StructWriter {
 public:
  StructWriter(const Layout& layout, const Declarations& declarations)
      : layout_(layout),
        declarations_(declarations),
        is_packed_(needs_packing(layout) || has_tight_union(layout)) {}

  std::string text(TailPadding tail) {
    std::string body;
    std::size_t end = 0;
    for (const Slot& slot : slots_of(layout_, is_packed_)) {
      if (slot.views.size() == 1) {
        body += member_lines(*slot.views[0][0], 0, end, layout_.alignment, "  ");
      } else {
        if (round_up(end, slot.alignment) != slot.offset) body += padding(slot.offset - end, "  ");
        body += union_lines(slot);
      }
      end = round_up(slot.end, slot.alignment);
    }
    const std::size_t unaided =
        tail == TailPadding::member ? end : round_up(end, layout_.alignment);
    if (unaided < layout_.size) body += padding(layout_.size - end, "  ");
    return fmt::format("typedef struct __attribute__(({0}aligned({1}))) {2} {{\n{3}}} {2};\n",
                       is_packed_ ? "packed, " : "", layout_.alignment,
                       declarations_.type_name(layout_), body);
  }

 private:
  std::string padding(std::size_t size, std::string_view indent) {
    return fmt::format("{}uchar clabi_padding_{}[{}] {};\n", indent, gaps_++, size, padding_macro);
  }

  /// Places `member` in a struct that begins at `start`, is filled up to `end`, and is aligned to
  /// `widest`.
  std::string member_lines(const Member& member, std::size_t start, std::size_t end,
                           std::size_t widest, std::string_view indent) {
    const std::string declaration =
        fmt::format("{}{} {}{}", indent, declarations_.type_name(member.layout), member.name,
                    array_suffix(member.layout));
    const std::size_t own = is_packed_ ? 1 : member.layout.alignment;
    for (std::size_t alignment = own; alignment <= widest; alignment *= 2) {
      if (start + round_up(end - start, alignment) != member.offset) continue;
      if (alignment == own) return declaration + ";\n";
      return fmt::format("{} __attribute__((aligned({})));\n", declaration, alignment);
    }
    return padding(member.offset - end, indent) + declaration + ";\n";
  }

  std::string union_lines(const Slot& slot) {
    const char* packed = is_packed_ ? "__attribute__((packed)) " : "";
    std::string views;
    for (const MemberRun& view : slot.views) {
      const bool is_bare = view.size() == 1 && view[0]->offset == slot.offset;
      std::string lines;
      std::size_t end = slot.offset;
      for (const Member* member : view) {
        lines +=
            member_lines(*member, slot.offset, end, slot.alignment, is_bare ? "    " : "      ");
        end = end_of(member);
      }
      views += is_bare ? lines : fmt::format("    struct {}{{\n{}    }};\n", packed, lines);
    }
    return fmt::format("  union {}{{\n{}  }};\n", packed, views);
  }

  const Layout& layout_;
  const Declarations& declarations_;
  bool is_packed_;
  std::size_t gaps_ = 0;
};

}  // namespace

std::string struct_text(const Layout& layout, const Declarations& declarations, TailPadding tail) {
  return StructWriter(layout, declarations).text(tail);
}

}  // namespace clabi::detail
