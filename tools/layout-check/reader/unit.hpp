#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "layout-check/reader/cursors.hpp"

namespace clabi::tools {

struct CompileError {
  Position position;
  std::string message;

  /// With its file and line.
  std::string describe() const;
};

/// A translation unit, parsed to its end in spite of errors.
class Unit {
 public:
  /// Throws InputError if clang refuses the flags.
  Unit(const std::string& text, const std::vector<std::string>& flags);

  CXCursor root() const { return clang_getTranslationUnitCursor(unit_.get()); }
  std::string target() const;
  std::string_view text_of(CXFile file) const;
  bool is_file(CXFile file, const std::string& path) const;

  const std::vector<CompileError>& errors() const { return errors_; }
  const std::vector<std::string>& missing_includes() const { return missing_includes_; }
  /// Whether a macro of this name, without parameters, is defined anywhere in the unit.
  bool has_macro(const std::string& name) const { return macros_.contains(name); }

 private:
  void collect_errors();

  std::shared_ptr<CXTranslationUnitImpl> unit_;
  std::vector<CompileError> errors_;
  std::vector<std::string> missing_includes_;
  std::set<std::string> macros_;
};

}  // namespace clabi::tools
