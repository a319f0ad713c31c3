#include "layout-check/reader/unit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "clabi/error.hpp"
#include "layout-check/reader/stand_ins.hpp"
#include "support/text.hpp"

namespace clabi::tools {

std::string CompileError::describe() const {
  return fmt::format("{}:{}: {}", position.path(), position.line, message);
}

Unit::Unit(const std::string& text, const std::vector<std::string>& flags) {
  // A guess at a misspelt type would be a guess at the layout.
  std::vector<const char*> words{"-w", "-ferror-limit=0", "-fno-spell-checking"};
  if (std::filesystem::exists(CLABI_CLANG_RESOURCES)) {
    // For some targets Debian's clang leaves its own headers off the search path.
    words.insert(words.end(), {"-resource-dir", CLABI_CLANG_RESOURCES, "-idirafter",
                               CLABI_CLANG_RESOURCES "/include"});
  }
  for (const std::string& flag : flags) words.push_back(flag.c_str());

  std::vector<VirtualFile> files = stand_in_headers();
  files.push_back({"/clabi-stand-ins/main", text});
  std::vector<CXUnsavedFile> unsaved;
  for (const VirtualFile& file : files) {
    unsaved.push_back({file.path.c_str(), file.text.data(), file.text.size()});
  }
  // The unit keeps its index alive, however a Unit is assigned or destroyed.
  const std::shared_ptr<void> index(clang_createIndex(0, 0), clang_disposeIndex);
  CXTranslationUnit unit = nullptr;
  const CXErrorCode status = clang_parseTranslationUnit2(
      index.get(), files.back().path.c_str(), words.data(), static_cast<int>(words.size()),
      unsaved.data(), static_cast<unsigned>(unsaved.size()),
      CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord, &unit);
  if (status == CXError_Crashed) throw SystemError("libclang crashed on these files");
  if (status != CXError_Success) {
    throw InputError(fmt::format("clang cannot start with `{}`; correct the target or the flags",
                                 fmt::join(flags, " ")));
  }
  unit_.reset(unit, [index](CXTranslationUnit each) { clang_disposeTranslationUnit(each); });
  collect_errors();
  for (const CXCursor child : children_of(root())) {
    if (child.kind == CXCursor_MacroDefinition && clang_Cursor_isMacroFunctionLike(child) == 0) {
      macros_.insert(name_of(child));
    }
  }
}

void Unit::collect_errors() {
  for (unsigned i = 0; i < clang_getNumDiagnostics(unit_.get()); ++i) {
    const std::shared_ptr<void> diagnostic(clang_getDiagnostic(unit_.get(), i),
                                           clang_disposeDiagnostic);
    if (clang_getDiagnosticSeverity(diagnostic.get()) < CXDiagnostic_Error) continue;
    const Position position(clang_getDiagnosticLocation(diagnostic.get()));
    const std::string message = take(clang_getDiagnosticSpelling(diagnostic.get()));
    if (message.ends_with("' file not found")) {
      missing_includes_.push_back(message.substr(1, message.rfind('\'') - 1));
    } else if (position.file != nullptr) {
      errors_.push_back({position, message});
    } else if (detail::contains(message, "argument") || detail::contains(message, "option")) {
      throw InputError(fmt::format("clang says: {}; correct the flags", message));
    }
  }
}

std::string Unit::target() const {
  CXTargetInfo info = clang_getTranslationUnitTargetInfo(unit_.get());
  std::string triple = take(clang_TargetInfo_getTriple(info));
  clang_TargetInfo_dispose(info);
  return triple;
}

std::string_view Unit::text_of(CXFile file) const {
  std::size_t size = 0;
  const char* text = file != nullptr ? clang_getFileContents(unit_.get(), file, &size) : nullptr;
  return {text, size};
}

bool Unit::is_file(CXFile file, const std::string& path) const {
  return clang_File_isEqual(file, clang_getFile(unit_.get(), path.c_str())) != 0;
}

}  // namespace clabi::tools
