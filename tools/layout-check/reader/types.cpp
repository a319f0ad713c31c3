#include "layout-check/reader/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "layout-check/reader/damage.hpp"

namespace clabi::tools {
namespace {

using Kind = Layout::Kind;

/// Clang gives a negative number for what it cannot measure.
std::size_t known(long long measure) { return static_cast<std::size_t>(std::max(measure, 0LL)); }

std::size_t size_of(CXType type) { return known(clang_Type_getSizeOf(type)); }

Layout repeated(const Layout& element, std::size_t length) {
  return {.kind = Kind::array,
          .size = element.size * length,
          .alignment = element.alignment,
          .length = length,
          .members = {{"", 0, element}}};
}

Layout single(Scalar scalar, std::size_t size) {
  return {.size = size, .alignment = size, .scalar = scalar, .members = {}};
}

/// A size that no integer has becomes an array of bytes.
Layout integer(std::size_t size, bool is_signed) {
  switch (size) {
    case 1: return single(is_signed ? Scalar::i8 : Scalar::u8, size);
    case 2: return single(is_signed ? Scalar::i16 : Scalar::u16, size);
    case 4: return single(is_signed ? Scalar::i32 : Scalar::u32, size);
    case 8: return single(is_signed ? Scalar::i64 : Scalar::u64, size);
    default: return repeated(single(Scalar::u8, 1), size);
  }
}

Layout vector_of(Scalar scalar, std::size_t length, std::size_t size) {
  return {.kind = Kind::vector,
          .size = size,
          .alignment = size,
          .scalar = scalar,
          .length = length,
          .members = {}};
}

/// cl_float4 and its kin are unions of several views, and cl_half is a ushort.
std::optional<Layout> khronos_type(const std::string& name, std::size_t size) {
  // In the order of Scalar.
  constexpr std::array scalars{"char", "uchar", "short", "ushort", "int",   "uint",
                               "long", "ulong", "half",  "float",  "double"};
  if (!name.starts_with("cl_")) return std::nullopt;
  if (name == "cl_half") return single(Scalar::f16, size);
  for (std::size_t i = 0; i < scalars.size(); ++i) {
    for (const std::size_t length : {2U, 3U, 4U, 8U, 16U}) {
      if (name == fmt::format("cl_{}{}", scalars.at(i), length)) {
        return vector_of(static_cast<Scalar>(i), length, size);
      }
    }
  }
  return std::nullopt;
}

bool is_virtual(CXCursor cursor) {
  return clang_CXXMethod_isVirtual(cursor) != 0 || clang_isVirtualBase(cursor) != 0;
}

class Describer {
 public:
  explicit Describer(const Unit& unit) : unit_(unit) {}

  Record describe(CXType type) && {
    SpecialType ignored = SpecialType::none;
    record_.layout = layout_of(type, "", ignored);
    return std::move(record_);
  }

 private:
  void add_problem(const std::string& problem) {
    if (std::ranges::count(record_.problems, problem) == 0) record_.problems.push_back(problem);
  }

  void add_problem(CXCursor where, std::string_view problem) {
    const Position position(where);
    add_problem(
        fmt::format("{}:{}: '{}' {}", position.path(), position.line, name_of(where), problem));
  }

  void check(CXCursor declaration) {
    for (const std::string& problem : damage_to(declaration, unit_)) add_problem(problem);
  }

  Layout layout_of(CXType type, const std::string& path, SpecialType& special) {
    const std::size_t size = size_of(type);
    std::string alias;
    for (const CXCursor each : typedefs_behind(type)) {
      check(each);
      alias = name_of(each);
      if (const auto khronos = khronos_type(alias, size)) return *khronos;
      if (alias == "size_t" || alias == "ptrdiff_t" || alias == "intptr_t" ||
          alias == "uintptr_t") {
        special = SpecialType::size_type;
      }
    }
    while (desugar(type)) continue;
    if (is_array(type)) {
      return repeated(layout_of(clang_getArrayElementType(type), path + "[0]", special),
                      known(clang_getArraySize(type)));
    }
    if (type.kind == CXType_Record) return record_layout(type, alias, path, special);
    return built_in_layout(type, special);
  }

  Layout built_in_layout(CXType type, SpecialType& special) {
    const std::size_t size = size_of(type);
    const auto element = [&] { return layout_of(clang_getElementType(type), "", special); };
    switch (type.kind) {
      case CXType_Vector:
      case CXType_ExtVector:
        return vector_of(element().scalar, known(clang_getNumElements(type)), size);
      case CXType_Complex: return repeated(element(), 2);
      case CXType_Atomic: return layout_of(clang_Type_getValueType(type), "", special);
      case CXType_Half:
      case CXType_Float16: return single(Scalar::f16, size);
      case CXType_Float: return single(Scalar::f32, size);
      case CXType_Double: return single(Scalar::f64, size);
      // Plain char is unsigned on ARM, but it is what OpenCL's char is meant to match.
      case CXType_Char_U:
      case CXType_Char_S:
      case CXType_SChar:
      case CXType_WChar:
      case CXType_Short:
      case CXType_Int:
      case CXType_Long:
      case CXType_LongLong: return integer(size, true);
      case CXType_UChar:
      case CXType_Char16:
      case CXType_Char32:
      case CXType_UShort:
      case CXType_UInt:
      case CXType_ULong:
      case CXType_ULongLong: return integer(size, false);
      case CXType_Enum: {
        const CXCursor declaration = clang_getTypeDeclaration(type);
        check(declaration);
        record_.enums.push_back(describe_enum(declaration, unit_));
        return without_sign(layout_of(clang_getEnumDeclIntegerType(declaration), "", special));
      }
      case CXType_Bool: special = SpecialType::boolean; break;
      case CXType_Pointer:
      case CXType_LValueReference: special = SpecialType::pointer; break;
      default: special = SpecialType::opaque; return integer(size, false);
    }
    return without_sign(integer(size, false));
  }

  /// Marks an integer as an enum, so that it matches an integer of either sign.
  static Layout without_sign(Layout layout) {
    layout.is_enum = true;
    return layout;
  }

  Layout record_layout(CXType type, const std::string& alias, const std::string& path,
                       SpecialType& special) {
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const std::string qualified = qualified_name_of(declaration);
    if (qualified.starts_with("std::") && qualified.ends_with("::array")) {
      const std::vector<CXCursor> fields = fields_of(type);
      if (fields.size() == 1) return layout_of(clang_getCursorType(fields[0]), path, special);
    }
    std::string name = alias.empty() ? name_of(declaration) : alias;
    if (name.empty()) {
      const std::string member = path.substr(path.rfind('.') + 1);
      name = member.substr(0, member.find('[')) + "_type";
    }
    Layout layout{.kind = Kind::structure,
                  .size = size_of(type),
                  .alignment = std::max<std::size_t>(known(clang_Type_getAlignOf(type)), 1),
                  .name = name,
                  .qualified_name = qualified.empty() ? name : qualified,
                  .members = {}};
    add_members(type, 0, path, layout.members);
    std::ranges::stable_sort(layout.members, {}, &Member::offset);
    return layout;
  }

  void add_members(CXType type, std::size_t start, const std::string& path,
                   std::vector<Member>& members) {
    const CXCursor declaration = clang_getTypeDeclaration(type);
    check(declaration);
    const long long size = clang_Type_getSizeOf(type);
    if (size == CXTypeLayoutError_Dependent) {
      add_problem(declaration,
                  "is inside a template; move it out, or name an instance in --struct");
    } else if (size < 0 && record_.problems.empty()) {
      add_problem(declaration, "is declared but not defined");
    }
    const std::size_t inherited = add_bases(declaration, start, path, members);
    const std::vector<CXCursor> fields = fields_of(type);
    const bool starts_late =
        fields.empty() ? size > 1 : clang_Cursor_getOffsetOfField(fields[0]) > 0;
    if (inherited == 0 && starts_late) {
      add_problem(declaration, "starts with a hidden base or table; share a plain struct");
    }
    for (const CXCursor field : fields) add_field(field, start, path, members);
  }

  /// libclang gives no offsets for bases, so this takes the cases on which all platforms agree.
  /// Returns where their data ends.
  std::size_t add_bases(CXCursor declaration, std::size_t start, const std::string& path,
                        std::vector<Member>& members) {
    std::size_t end = 0;
    for (const CXCursor child : children_of(declaration)) {
      if (is_virtual(child)) {
        add_problem(declaration, "has virtual functions or bases; share a plain struct");
      }
      if (child.kind != CXCursor_CXXBaseSpecifier) continue;
      const CXType base = clang_getCanonicalType(clang_getCursorType(child));
      const std::size_t count = members.size();
      add_members(base, start + end, path, members);
      if (members.size() == count) continue;
      const auto gapless = [&] {
        const Member& last = members[count - 1];
        return last.offset + last.layout.size == start + end &&
               end % std::max<std::size_t>(known(clang_Type_getAlignOf(base)), 1) == 0;
      };
      if (end > 0 && !gapless()) {
        add_problem(declaration, "has padding between its bases; make them members");
      }
      end += size_of(base);
    }
    return end;
  }

  void add_field(CXCursor field, std::size_t start, const std::string& path,
                 std::vector<Member>& members) {
    const CXType type = clang_getCursorType(field);
    const std::string name = name_of(field);
    const std::size_t bit = 8 * start + known(clang_Cursor_getOffsetOfField(field));
    const bool is_bit_field = clang_Cursor_isBitField(field) != 0;
    if (name.empty()) {
      if (!is_bit_field) add_members(clang_getCanonicalType(type), bit / 8, path, members);
      return;
    }
    const Position position(field);
    const std::string file = position.path();
    MemberFacts facts{path.empty() ? name : path + "." + name, take(clang_getTypeSpelling(type)),
                      fmt::format("{}:{}:", file.substr(file.rfind('/') + 1), position.line)};
    facts.has_macro = unit_.has_macro(name);
    Member member{name, bit / 8, layout_of(type, facts.path, facts.special)};
    if (member.layout.kind == Kind::array && member.layout.length == 0) return;
    if (is_bit_field) {
      const std::size_t width = known(clang_getFieldDeclBitWidth(field));
      facts.spelling += fmt::format(" : {}", width);
      facts.special = SpecialType::bit_field;
      member = storage_of_bits(member, bit, width, members);
    }
    record_.members.push_back(std::move(facts));
    members.push_back(std::move(member));
  }

  /// The word that holds a bit-field, or just its bytes where that word is not its own.
  static Member storage_of_bits(Member member, std::size_t bit, std::size_t width,
                                const std::vector<Member>& earlier) {
    const std::size_t word = std::max<std::size_t>(member.layout.size, 1);
    const std::size_t first = bit / 8 / word * word;
    const std::size_t end = (bit + width + 7) / 8;
    const bool is_shared = std::ranges::any_of(earlier, [&](const Member& each) {
      return each.offset + each.layout.size > first &&
             (each.offset != first || each.layout.size != word);
    });
    const bool whole = !is_shared && end <= first + word;
    member.offset = whole ? first : bit / 8;
    member.layout = without_sign(integer(whole ? word : end - member.offset, false));
    return member;
  }

  const Unit& unit_;
  Record record_;
};

}  // namespace

Record describe(CXType type, const Unit& unit) { return Describer(unit).describe(type); }

EnumFacts describe_enum(CXCursor declaration, const Unit& unit) {
  EnumFacts facts;
  // The type's spelling has the name of a typedef too, where the enum has no other.
  if (clang_Cursor_isAnonymous(declaration) == 0) {
    facts.name = take(clang_getTypeSpelling(clang_getCursorType(declaration)));
    if (facts.name.starts_with("enum ")) facts.name.erase(0, facts.name.find(' ') + 1);
  }
  const CXType type = clang_getEnumDeclIntegerType(declaration);
  facts.scalar = describe(type, unit).layout.scalar;
  for (const CXCursor child : children_of(declaration)) {
    if (child.kind != CXCursor_EnumConstantDecl) continue;
    // The signed reading would make a byte's 200 negative.
    const bool is_signed = facts.scalar == integer(size_of(type), true).scalar;
    facts.enumerators.push_back(
        {name_of(child),
         is_signed ? clang_getEnumConstantDeclValue(child)
                   : static_cast<long long>(clang_getEnumConstantDeclUnsignedValue(child))});
  }
  return facts;
}

}  // namespace clabi::tools
