#include "layout-check/sources/redeclare.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/layout/reflect.hpp"
#include "layout/leaves.hpp"

namespace clabi::tools {
namespace {

std::size_t round_up(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

/// One member, or several that overlap.
struct Slot {
  std::vector<const Member*> members;
  std::size_t offset = 0;
  std::size_t end = 0;
  std::size_t alignment = 1;
};

std::vector<Slot> slots_of(const Layout& layout) {
  std::vector<Slot> slots;
  for (const Member& member : layout.members) {
    if (slots.empty() || member.offset >= slots.back().end) slots.push_back({{}, member.offset});
    Slot& slot = slots.back();
    slot.members.push_back(&member);
    slot.end = std::max(slot.end, member.offset + member.layout.size);
    slot.alignment = std::max(slot.alignment, member.layout.alignment);
  }
  return slots;
}

class StructWriter {
 public:
  StructWriter(const Layout& layout, const detail::Declarations& declarations)
      : layout_(layout), declarations_(declarations), slots_(slots_of(layout)) {
    std::size_t end = 0;
    std::size_t alignment = 1;
    for (const Slot& slot : slots_) {
      is_natural_ &= slot.offset == round_up(end, slot.alignment);
      is_packed_ |= slot.offset < end || slot.offset % slot.alignment != 0;
      for (const Member* member : slot.members) {
        is_packed_ |= member->offset % member->layout.alignment != 0;
      }
      end = round_up(slot.end, slot.alignment);
      alignment = std::max(alignment, slot.alignment);
    }
    is_packed_ |= alignment > layout.alignment;
    is_natural_ &=
        !is_packed_ && alignment == layout.alignment && round_up(end, alignment) == layout.size;
  }

  std::string text(Padding padding) {
    const bool padded = padding == Padding::spelled_out || !is_natural_;
    std::string body;
    std::size_t end = 0;
    for (const Slot& slot : slots_) {
      if (padded && slot.offset > end) body += fmt::format("  {}\n", gap(slot.offset - end));
      body += slot_text(slot);
      end = is_packed_ ? slot.end : round_up(slot.end, slot.alignment);
    }
    if (padded && layout_.size > end) body += fmt::format("  {}\n", gap(layout_.size - end));
    const std::string attributes = fmt::format("__attribute__(({}aligned({}))) ",
                                               is_packed_ ? "packed, " : "", layout_.alignment);
    return fmt::format("typedef struct {0}{1} {{\n{2}}} {1};\n", padded ? attributes : "",
                       declarations_.type_name(layout_), body);
  }

 private:
  std::string gap(std::size_t size) {
    return fmt::format("uchar clabi_padding_{}[{}];", gaps_++, size);
  }

  std::string member_text(const Member& member) const {
    return fmt::format("{} {}{};", declarations_.type_name(member.layout), member.name,
                       detail::array_suffix(member.layout));
  }

  std::string slot_text(const Slot& slot) {
    if (slot.members.size() == 1) return fmt::format("  {}\n", member_text(*slot.members.front()));
    const char* packed = is_packed_ ? "__attribute__((packed)) " : "";
    std::string views;
    for (const Member* member : slot.members) {
      views += member->offset == slot.offset
                   ? fmt::format("    {}\n", member_text(*member))
                   : fmt::format("    struct {}{{ {} {} }};\n", packed,
                                 gap(member->offset - slot.offset), member_text(*member));
    }
    return fmt::format("  union {}{{\n{}  }};\n", packed, views);
  }

  const Layout& layout_;
  const detail::Declarations& declarations_;
  std::vector<Slot> slots_;
  /// Whether a compiler finds the offsets and the size unaided.
  bool is_natural_ = true;
  bool is_packed_ = false;
  std::size_t gaps_ = 0;
};

/// The pragmas and typedefs that half and double need.
std::string preamble(const std::vector<Layout>& structs) {
  std::vector<Layout> used;
  for (const Scalar scalar : {Scalar::f16, Scalar::f64}) {
    const auto is_it = [&](const Layout& part) { return part.scalar == scalar; };
    if (std::ranges::any_of(structs, [&](auto& each) { return detail::holds(each, is_it); })) {
      used.push_back(detail::scalar_layout(scalar, false));
    }
  }
  return opencl_declarations(used);
}

}  // namespace

std::string redeclare(const detail::Declarations& declarations, Padding padding) {
  std::string text = preamble(declarations.structs());
  for (const Layout& layout : declarations.structs()) {
    text += StructWriter(layout, declarations).text(padding);
  }
  return text;
}

}  // namespace clabi::tools
