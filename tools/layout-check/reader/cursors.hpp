#pragma once

// libclang's C interface, in C++ terms.

#include <clang-c/Index.h>

#include <string>
#include <vector>

namespace clabi::tools {

/// Copies `text` and disposes of it.
std::string take(CXString text);

std::string name_of(CXCursor cursor);
/// The name with the namespaces, classes and functions around it.
std::string qualified_name_of(CXCursor cursor);

std::vector<CXCursor> children_of(CXCursor cursor);
/// A record's fields, even in a template's instance. An anonymous member is an unnamed field.
std::vector<CXCursor> fields_of(CXType record);

bool is_record(CXCursor cursor);
bool is_typedef(CXCursor cursor);
bool is_array(CXType type);

/// Removes one typedef or other spelling from `type`. Returns false once none is left.
bool desugar(CXType& type);

/// The typedefs that lead from `type` to what it really is.
std::vector<CXCursor> typedefs_behind(CXType type);

/// A place in the source. Text from a macro counts as being where the macro is used.
struct Position {
  CXFile file = nullptr;
  unsigned line = 0;
  unsigned offset = 0;

  explicit Position(CXSourceLocation location);
  explicit Position(CXCursor cursor) : Position(clang_getCursorLocation(cursor)) {}
  std::string path() const;
};

}  // namespace clabi::tools
