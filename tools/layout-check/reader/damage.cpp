#include "layout-check/reader/damage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace clabi::tools {
namespace {

struct Span {
  Position first;
  Position last;

  explicit Span(CXCursor cursor)
      : first(clang_getRangeStart(clang_getCursorExtent(cursor))),
        last(clang_getRangeEnd(clang_getCursorExtent(cursor))) {}

  bool holds(const Position& position) const {
    return clang_File_isEqual(position.file, first.file) != 0 && position.offset >= first.offset &&
           position.offset <= last.offset;
  }
};

/// A declaration with the rest of its statement, where an undefined macro may stand for an
/// attribute.
Span whole_statement(CXCursor declaration, const Unit& unit) {
  Span span(declaration);
  const std::string_view text = unit.text_of(span.first.file);
  if (declaration.kind == CXCursor_ParmDecl || span.last.offset > text.size()) return span;
  const std::size_t before = text.substr(0, span.first.offset).find_last_of(";{}\n");
  span.first.offset = static_cast<unsigned>(before + 1);
  span.last.offset =
      static_cast<unsigned>(std::min(text.find_first_of(";{=\n", span.last.offset), text.size()));
  return span;
}

bool is_beside_the_layout(const CompileError& error, CXCursor record, const Unit& unit) {
  for (const CXCursor child : children_of(record)) {
    if (child.kind == CXCursor_FieldDecl || clang_isDeclaration(child.kind) == 0) continue;
    if (child.kind != CXCursor_CXXAccessSpecifier && Span(child).holds(error.position)) return true;
  }
  const std::string_view before =
      unit.text_of(error.position.file).substr(0, error.position.offset);
  const std::string_view statement = before.substr(before.find_last_of(";\n") + 1);
  return detail::contains(statement, "=") || detail::contains(statement, "static");
}

/// The name by which a user knows a declaration. An unnamed struct goes by its typedef, or else by
/// the struct around it.
std::string known_name(CXCursor declaration) {
  const CXCursor scope = clang_getCursorSemanticParent(declaration);
  if (!name_of(declaration).empty()) return qualified_name_of(declaration);
  if (is_record(scope)) return known_name(scope);
  for (const CXCursor sibling : children_of(scope)) {
    if (is_typedef(sibling) && Span(sibling).holds(Position(declaration))) {
      return qualified_name_of(sibling);
    }
  }
  return "an unnamed type";
}

/// For an unknown `lib::Real`, clang names only `lib`. This gives the whole name, in brackets.
std::string scoped_name_at(const CompileError& error, const Unit& unit) {
  const std::string_view rest = unit.text_of(error.position.file).substr(error.position.offset);
  const std::string_view name = rest.substr(0, rest.find_first_of(" \t\r\n<>()[]{},;*&"));
  return detail::contains(name, "::") ? fmt::format(" ({})", name) : "";
}

bool is_invalid(CXCursor declaration) { return clang_isInvalidDeclaration(declaration) != 0; }

/// Follows a declaration to the errors behind it, through any depth of types and constants.
class DamageSearch {
 public:
  explicit DamageSearch(const Unit& unit) : unit_(unit) {}

  std::vector<std::string> run(CXCursor declaration) && {
    follow(declaration);
    if (found_.empty() && is_invalid(declaration)) {
      const Position position(declaration);
      found_.push_back(fmt::format("{}:{}: {} depends on a declaration with an error",
                                   position.path(), position.line, known_name(declaration)));
    }
    return std::move(found_);
  }

 private:
  void follow(CXCursor declaration) {
    const auto is_it = [&](CXCursor each) { return clang_equalCursors(each, declaration) != 0; };
    if (clang_isDeclaration(declaration.kind) == 0 || std::ranges::any_of(seen_, is_it)) return;
    seen_.push_back(declaration);
    const std::size_t known = found_.size();
    add_own_errors(declaration);
    follow_constants(declaration);
    follow_anonymous_members(declaration);
    if (!is_invalid(declaration)) return;
    follow_types(declaration);
    if (found_.size() == known && is_record(declaration)) follow_bases(declaration);
  }

  void add_own_errors(CXCursor declaration) {
    // A typedef's text may hold a whole struct, whose errors are collected separately.
    const std::vector<CXCursor> children = children_of(declaration);
    const auto inner = std::ranges::find_if(children, is_record);
    const Span span = whole_statement(declaration, unit_);
    for (const CompileError& error : unit_.errors()) {
      // A header without guards may be read twice, and the first reading stands.
      if (!span.holds(error.position) || detail::contains(error.message, "redefinition")) continue;
      if (is_record(declaration) && is_beside_the_layout(error, declaration, unit_)) continue;
      if (is_typedef(declaration) && inner != children.end() &&
          Span(*inner).holds(error.position)) {
        continue;
      }
      const bool is_parameter = declaration.kind == CXCursor_ParmDecl;
      found_.push_back(error.describe() + scoped_name_at(error, unit_) +
                       (is_parameter ? "" : ", in " + known_name(declaration)));
    }
  }

  /// A constant that failed still has a value, which may be an array's length.
  void follow_constants(CXCursor cursor) {
    for (const CXCursor child : children_of(cursor)) {
      if (child.kind == CXCursor_DeclRefExpr) {
        const CXCursor used = clang_getCursorReferenced(child);
        const bool is_enumerator = used.kind == CXCursor_EnumConstantDecl;
        follow(is_enumerator ? clang_getCursorSemanticParent(used) : used);
      } else if (child.kind == CXCursor_FieldDecl ? is_array(clang_getCursorType(child))
                                                  : clang_isExpression(child.kind) != 0) {
        follow_constants(child);
      }
    }
  }

  /// Clang drops an anonymous struct or union that is invalid, and takes the rest for valid.
  void follow_anonymous_members(CXCursor record) {
    if (!is_record(record)) return;
    for (const CXCursor child : children_of(record)) {
      if (is_record(child) && is_invalid(child) && name_of(child).empty()) follow(child);
    }
  }

  /// A declaration is invalid also when a type that it names or defines is.
  void follow_types(CXCursor cursor) {
    for (const CXCursor child : children_of(cursor)) {
      if (child.kind == CXCursor_TypeRef || child.kind == CXCursor_TemplateRef) {
        follow(clang_getCursorReferenced(child));
        // A typedef that came before its struct's definition is valid, though the struct is not.
        follow(clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(child))));
      } else if (child.kind == CXCursor_FieldDecl && is_invalid(child)) {
        follow_types(child);
      } else if (is_record(child) && is_invalid(child)) {
        follow(child);
      }
    }
  }

  /// Clang drops an invalid base from its tree, so only the text before the brace names it.
  void follow_bases(CXCursor record) {
    const Position start(record);
    const std::string_view text = unit_.text_of(start.file);
    const std::string_view rest = text.substr(std::min<std::size_t>(start.offset, text.size()));
    follow_names(unit_.root(), detail::split(rest.substr(0, rest.find('{')), " \t\n:,<>"));
  }

  void follow_names(CXCursor scope, const std::vector<std::string_view>& names) {
    for (const CXCursor child : children_of(scope)) {
      if (child.kind == CXCursor_Namespace) follow_names(child, names);
      if (!is_record(child) && !is_typedef(child)) continue;
      const std::string name = name_of(child);
      if (is_invalid(child) && !name.empty() && std::ranges::count(names, name) > 0) follow(child);
    }
  }

  const Unit& unit_;
  std::vector<CXCursor> seen_;
  std::vector<std::string> found_;
};

}  // namespace

std::vector<std::string> damage_to(CXCursor declaration, const Unit& unit) {
  if (unit.errors().empty() && !is_invalid(declaration)) return {};
  return DamageSearch(unit).run(declaration);
}

}  // namespace clabi::tools
