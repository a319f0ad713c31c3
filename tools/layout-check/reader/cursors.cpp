#include "layout-check/reader/cursors.hpp"

#include <filesystem>

namespace clabi::tools {

std::string take(CXString text) {
  const char* characters = clang_getCString(text);
  std::string copy = characters != nullptr ? characters : "";
  clang_disposeString(text);
  return copy;
}

std::string name_of(CXCursor cursor) {
  std::string name = take(clang_getCursorSpelling(cursor));
  // From version 16, libclang spells an unnamed declaration as a description of it.
  const bool is_described =
      name.find("(unnamed ") != std::string::npos || name.find("(anonymous ") != std::string::npos;
  return is_described ? "" : name;
}

std::string qualified_name_of(CXCursor cursor) {
  std::string name = name_of(cursor);
  for (CXCursor scope = clang_getCursorSemanticParent(cursor);
       !name.empty() && clang_isDeclaration(scope.kind) != 0;
       scope = clang_getCursorSemanticParent(scope)) {
    if (const std::string outer = name_of(scope); !outer.empty()) name = outer + "::" + name;
  }
  return name;
}

std::vector<CXCursor> children_of(CXCursor cursor) {
  std::vector<CXCursor> children;
  const auto add = [](CXCursor child, CXCursor /*parent*/, CXClientData list) {
    static_cast<std::vector<CXCursor>*>(list)->push_back(child);
    return CXChildVisit_Continue;
  };
  clang_visitChildren(cursor, add, &children);
  return children;
}

std::vector<CXCursor> fields_of(CXType record) {
  std::vector<CXCursor> fields;
  const auto add = [](CXCursor field, CXClientData list) {
    static_cast<std::vector<CXCursor>*>(list)->push_back(field);
    return CXVisit_Continue;
  };
  clang_Type_visitFields(record, add, &fields);
  return fields;
}

bool is_record(CXCursor cursor) {
  return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
         cursor.kind == CXCursor_ClassDecl;
}

bool is_typedef(CXCursor cursor) {
  return cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl;
}

bool is_array(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

bool desugar(CXType& type) {
  CXType plainer = clang_getCanonicalType(type);
  if (type.kind == CXType_Elaborated) {
    plainer = clang_Type_getNamedType(type);
  } else if (type.kind == CXType_Typedef) {
    plainer = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
  } else if (plainer.kind == type.kind) {
    return false;
  }
  type = plainer;
  return true;
}

std::vector<CXCursor> typedefs_behind(CXType type) {
  std::vector<CXCursor> typedefs;
  do {
    if (type.kind == CXType_Typedef) typedefs.push_back(clang_getTypeDeclaration(type));
  } while (desugar(type));
  return typedefs;
}

Position::Position(CXSourceLocation location) {
  clang_getExpansionLocation(location, &file, &line, nullptr, &offset);
}

std::string Position::path() const {
  std::error_code ignored;
  const auto path = std::filesystem::weakly_canonical(take(clang_getFileName(file)), ignored);
  const std::string near = path.lexically_proximate(std::filesystem::current_path()).string();
  return near.starts_with("..") ? path.string() : near;
}

}  // namespace clabi::tools
