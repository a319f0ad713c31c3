#include "layout-check/reader/damage.hpp"

#include <fmt/format.h>

#include <algorithm>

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

void add_damage(CXCursor declaration, const Unit& unit, int depth, std::vector<std::string>& found);

/// A constant that failed still has a value, which may be an array's length.
void add_damage_in_constants(CXCursor cursor, const Unit& unit, int depth,
                             std::vector<std::string>& found) {
  for (const CXCursor child : children_of(cursor)) {
    if (child.kind == CXCursor_DeclRefExpr) {
      const CXCursor used = clang_getCursorReferenced(child);
      const bool is_enumerator = used.kind == CXCursor_EnumConstantDecl;
      add_damage(is_enumerator ? clang_getCursorSemanticParent(used) : used, unit, depth + 1,
                 found);
    } else if (child.kind == CXCursor_FieldDecl ? is_array(clang_getCursorType(child))
                                                : clang_isExpression(child.kind) != 0) {
      add_damage_in_constants(child, unit, depth, found);
    }
  }
}

/// A declaration is invalid also when a type that it names is.
void add_damage_in_types(CXCursor cursor, const Unit& unit, int depth,
                         std::vector<std::string>& found) {
  for (const CXCursor child : children_of(cursor)) {
    if (child.kind == CXCursor_TypeRef) {
      add_damage(clang_getCursorReferenced(child), unit, depth + 1, found);
    } else if (child.kind == CXCursor_FieldDecl && clang_isInvalidDeclaration(child) != 0) {
      add_damage_in_types(child, unit, depth, found);
    }
  }
}

void add_damage(CXCursor declaration, const Unit& unit, int depth,
                std::vector<std::string>& found) {
  constexpr int deepest = 8;
  if (depth > deepest || (unit.errors().empty() && clang_isInvalidDeclaration(declaration) == 0)) {
    return;
  }
  const std::size_t known = found.size();
  // A typedef's text may hold a whole struct, whose errors are collected separately.
  const std::vector<CXCursor> children = children_of(declaration);
  const auto inner = std::ranges::find_if(children, is_record);
  const Span span = whole_statement(declaration, unit);
  for (const CompileError& error : unit.errors()) {
    // A header without guards may be read twice, and the first reading stands.
    if (!span.holds(error.position) || detail::contains(error.message, "redefinition")) continue;
    if (is_record(declaration) && is_beside_the_layout(error, declaration, unit)) continue;
    if (is_typedef(declaration) && inner != children.end() && Span(*inner).holds(error.position)) {
      continue;
    }
    found.push_back(error.describe());
  }
  add_damage_in_constants(declaration, unit, depth, found);
  if (clang_isInvalidDeclaration(declaration) == 0) return;
  if (found.size() == known) add_damage_in_types(declaration, unit, depth, found);
  if (found.size() == known) {
    const Position position(declaration);
    found.push_back(fmt::format("{}:{}: the declaration of '{}' depends on one with an error",
                                position.path(), position.line, name_of(declaration)));
  }
}

}  // namespace

std::vector<std::string> damage_to(CXCursor declaration, const Unit& unit) {
  std::vector<std::string> found;
  add_damage(declaration, unit, 0, found);
  return found;
}

}  // namespace clabi::tools
