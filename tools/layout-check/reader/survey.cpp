#include "layout-check/reader/survey.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "layout-check/reader/damage.hpp"
#include "layout-check/reader/types.hpp"
#include "layout-check/struct_names.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

constexpr std::string_view instance_prefix = "clabi_instance_";

/// libclang has no cursor for the keyword, which often comes from a macro, but it prints it.
bool is_kernel(CXCursor function) {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  const std::string text = take(clang_getCursorPrettyPrinted(function, policy));
  clang_PrintingPolicy_dispose(policy);
  return std::ranges::any_of(detail::split(text, " ()\n"),
                             [](auto word) { return word == "kernel" || word == "__kernel"; });
}

Space space_of(CXType pointee) {
  const std::string spelling = take(clang_getTypeSpelling(clang_getCanonicalType(pointee)));
  if (detail::contains(spelling, "__constant ")) return Space::constant;
  return detail::contains(spelling, "__local ") ? Space::local : Space::global;
}

/// One name of a struct: its tag or a typedef.
struct Naming {
  std::string name;
  CXCursor cursor;
  CXCursor record;
};

CXCursor record_behind(CXType type) {
  return clang_getTypeDeclaration(clang_getCanonicalType(type));
}

class Surveyor {
 public:
  Surveyor(const Unit& unit, const ReadRequest& request) : unit_(unit), request_(request) {}

  Reading survey() && {
    visit(unit_.root());
    for (const CXCursor kernel : kernels_) add_kernel(kernel);
    for (const Naming& naming : namings_) {
      if (is_wanted(naming)) add_record(clang_getCursorType(naming.cursor));
    }
    reading_.target = unit_.target();
    reading_.missing_includes = unit_.missing_includes();
    for (const CompileError& error : unit_.errors()) reading_.errors.push_back(error.describe());
    return std::move(reading_);
  }

 private:
  void visit(CXCursor root) {
    const auto step = [](CXCursor cursor, CXCursor /*parent*/, CXClientData self) {
      return static_cast<Surveyor*>(self)->enter(cursor) ? CXChildVisit_Recurse
                                                         : CXChildVisit_Continue;
    };
    clang_visitChildren(root, step, this);
  }

  /// Returns whether to look inside.
  bool enter(CXCursor cursor) {
    if (cursor.kind == CXCursor_Namespace) {
      const std::string name = name_of(cursor);
      return name != "std" && !name.starts_with("__");
    }
    if (cursor.kind == CXCursor_FunctionDecl && request_.is_opencl) {
      if (clang_isCursorDefinition(cursor) != 0 && is_kernel(cursor)) kernels_.push_back(cursor);
      return false;
    }
    if (is_typedef(cursor) || (is_record(cursor) && clang_isCursorDefinition(cursor) != 0)) {
      add_naming(cursor);
    } else if (cursor.kind == CXCursor_EnumDecl && is_own_enum(cursor)) {
      reading_.enums.push_back(describe_enum(cursor, unit_));
    } else if (cursor.kind == CXCursor_VarDecl) {
      // In `struct S {...} PACKED;` an undefined macro declares a variable, with no error.
      const std::string name = name_of(cursor);
      if (detail::contains(name, "PACK") || detail::contains(name, "ALIGN") || name == "__packed") {
        lost_attributes_.push_back({name, cursor, record_behind(clang_getCursorType(cursor))});
      }
    }
    return true;
  }

  /// A kernel's includes are all its own, where the host's may be whole libraries.
  bool is_own_enum(CXCursor cursor) const {
    if (request_.is_opencl)
      return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) == 0;
    return request_.wanted.empty() && is_in_given_file(cursor);
  }

  bool is_in_given_file(CXCursor cursor) const {
    return std::ranges::any_of(request_.files, [&](const std::string& path) {
      return unit_.is_file(Position(cursor).file, path);
    });
  }

  void add_naming(CXCursor cursor) {
    const CXCursor record = record_behind(clang_getCursorType(cursor));
    std::string name = qualified_name_of(cursor);
    // A typedef of an unknown type may well be the struct that is wanted.
    if (name.empty() || (!is_record(record) && clang_isInvalidDeclaration(cursor) == 0)) return;
    if (name.starts_with(instance_prefix)) {
      if (!is_record(record)) return;
      name = request_.wanted.at(std::stoul(name.substr(instance_prefix.size())));
    }
    namings_.push_back({name, cursor, is_record(record) ? record : cursor});
  }

  bool is_wanted(const Naming& naming) const {
    if (request_.wanted.empty() && !request_.is_opencl) {
      return is_record(naming.record) && is_in_given_file(naming.record) &&
             clang_isCursorDefinition(naming.record) != 0 &&
             clang_Type_getSizeOf(clang_getCursorType(naming.cursor)) !=
                 CXTypeLayoutError_Dependent;
    }
    return std::ranges::any_of(request_.wanted, [&](const std::string& wanted) {
      return name_matches(naming.name, wanted);
    });
  }

  /// The typedef through which `type` reaches the struct comes first, and its tag last.
  std::vector<std::string> names_of(CXType type, CXCursor declaration) const {
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
      if (!name.empty() && !name.starts_with(instance_prefix) &&
          std::ranges::count(names, name) == 0) {
        names.push_back(name);
      }
    };
    for (const CXCursor each : typedefs_behind(type)) add(qualified_name_of(each));
    for (const bool typedefs : {true, false}) {
      for (const Naming& naming : namings_) {
        if (is_typedef(naming.cursor) == typedefs &&
            clang_equalCursors(naming.record, declaration) != 0) {
          add(naming.name);
        }
      }
    }
    if (names.empty()) names.push_back(name_of(declaration));
    return names;
  }

  int add_record(CXType type) {
    const std::vector<CXCursor> typedefs = typedefs_behind(type);
    CXCursor declaration = record_behind(type);
    if (!is_record(declaration) && !typedefs.empty()) declaration = typedefs.front();
    for (std::size_t i = 0; i < described_.size(); ++i) {
      if (clang_equalCursors(described_[i], declaration) != 0) return static_cast<int>(i);
    }
    Record record = describe(type, unit_);
    record.names = names_of(type, declaration);
    record.spelling = typedefs.empty()
                          ? take(clang_getTypeSpelling(clang_getCursorType(declaration)))
                          : name_of(typedefs.front());
    const Position position(declaration);
    record.file = position.path();
    record.line = position.line;
    add_lost_attributes(declaration, record);
    add_redefinitions(declaration, record);
    described_.push_back(declaration);
    reading_.records.push_back(std::move(record));
    return static_cast<int>(described_.size() - 1);
  }

  void add_lost_attributes(CXCursor declaration, Record& record) const {
    for (const Naming& lost : lost_attributes_) {
      if (clang_equalCursors(lost.record, declaration) == 0) continue;
      record.problems.push_back(fmt::format("{}:{}: '{}' looks like a macro that is not defined",
                                            record.file, Position(lost.cursor).line, lost.name));
    }
  }

  /// Clang keeps the first of two definitions, so the second would go unchecked. It does no harm
  /// to read one definition twice.
  void add_redefinitions(CXCursor declaration, Record& record) const {
    for (const CompileError& error : unit_.errors()) {
      if (!detail::contains(error.message, "redefinition")) continue;
      const std::string_view rest =
          unit_.text_of(error.position.file).substr(error.position.offset);
      const std::string_view name = rest.substr(0, rest.find_first_of(" \t\r\n;{,:"));
      bool has_the_name = false;
      bool is_the_same_text = false;
      for (const Naming& naming : namings_) {
        if (clang_equalCursors(naming.record, declaration) == 0) continue;
        const Position own(naming.cursor);
        has_the_name |= name_matches(naming.name, name);
        is_the_same_text |= clang_File_isEqual(own.file, error.position.file) != 0 &&
                            own.offset == error.position.offset;
      }
      if (has_the_name && !is_the_same_text) {
        record.problems.push_back(error.describe() + "; check one program at a time");
      }
    }
  }

  void add_kernel(CXCursor function) {
    KernelSignature kernel{name_of(function), {}};
    for (const CXCursor child : children_of(function)) {
      if (child.kind == CXCursor_ParmDecl) kernel.parameters.push_back(read_parameter(child));
    }
    reading_.kernels.push_back(std::move(kernel));
  }

  KernelParameter read_parameter(CXCursor cursor) {
    KernelParameter parameter;
    parameter.name = name_of(cursor);
    parameter.space = Space::value;
    CXType type = clang_getCursorType(cursor);
    const auto is_indirect = [](CXType each) {
      const CXType canonical = clang_getCanonicalType(each);
      return canonical.kind == CXType_Pointer || is_array(canonical);
    };
    while (is_indirect(type)) {
      if (parameter.space == Space::value) parameter.space = space_of(type);
      while (desugar(type)) continue;
      type = is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
    }
    const CXTypeKind kind = clang_getCanonicalType(type).kind;
    if (kind == CXType_Record) {
      // Local memory never meets the host.
      if (parameter.space != Space::local) parameter.record = add_record(type);
      return parameter;
    }
    const Record plain = describe(type, unit_);
    std::vector<std::string> problems = plain.problems;
    if (problems.empty() && kind == CXType_Int) problems = damage_to(cursor, unit_);
    if (!problems.empty()) parameter.problem = problems.front();
    const bool is_number = (kind >= CXType_Char_U && kind <= CXType_Double) ||
                           kind == CXType_ExtVector || kind == CXType_Enum;
    if (parameter.space == Space::value && !is_number) parameter.space = Space::other;
    parameter.layout = plain.layout;
    return parameter;
  }

  const Unit& unit_;
  const ReadRequest& request_;
  std::vector<Naming> namings_;
  std::vector<Naming> lost_attributes_;
  std::vector<CXCursor> kernels_;
  /// The declaration of each record in the reading.
  std::vector<CXCursor> described_;
  Reading reading_;
};

}  // namespace

Reading survey(const Unit& unit, const ReadRequest& request) {
  return Surveyor(unit, request).survey();
}

std::string instance_typedef(const ReadRequest& request, std::size_t index) {
  return fmt::format("typedef {0} {1}{2};\nstatic_assert(sizeof({1}{2}) > 0, \"\");\n",
                     request.wanted.at(index), instance_prefix, index);
}

}  // namespace clabi::tools
