#include "compute/verify/signature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "compute/program/program_state.hpp"
#include "layout/scalars.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using Kind = Parameter::Kind;

/// The parameter that the C++ type stands for, with its element's type as `type`.
DeclaredParameter counterpart(const Parameter& parameter, const Declarations& declarations) {
  const char* access = !parameter.writes_image ? "read_only"
                       : parameter.reads_image ? "read_write"
                                               : "write_only";
  const auto element = [&] { return declarations.type_name(*parameter.layout); };
  switch (parameter.kind) {
    case Kind::value: return {"", element(), "private"};
    case Kind::buffer: return {"", element() + "*", "global"};
    case Kind::read_only_buffer: return {"", element() + "*", "global", true};
    case Kind::constant: return {"", element() + "*", "constant"};
    case Kind::local: return {"", element() + "*", "local"};
    case Kind::image2d: return {"", "image2d_t", access};
    case Kind::image3d: return {"", "image3d_t", access};
    case Kind::sampler: return {"", "sampler_t", "private"};
    case Kind::log: break;
  }
  return {"", "ClabiLog*", "global"};
}

std::string spelled(const DeclaredParameter& parameter) {
  if (parameter.space == "private") return parameter.type;
  const bool says_const = parameter.is_const && parameter.space == "global";
  return fmt::format("{} {}{}", parameter.space, says_const ? "const " : "", parameter.type);
}

const char* advice_for(const DeclaredParameter& parameter) {
  if (parameter.space == "read_write") return "clabi::ReadWrite<Image2D<P>>, or the same in 3D";
  if (parameter.type.starts_with("image"))
    return "an Image2D or Image3D, of const pixels if read_only";
  if (parameter.type == "sampler_t") return "clabi::Sampler";
  if (parameter.space == "constant") return "clabi::Constant<T>";
  if (parameter.space == "local") return "clabi::Local<T>";
  if (parameter.space == "private") return "the same type by value";
  return parameter.is_const ? "clabi::Buffer<const T>" : "clabi::Buffer<T>";
}

bool is_built_in(std::string_view type) {
  if (type.starts_with("image") || type == "sampler_t") return true;
  if (type.starts_with("clabi_half")) return true;
  type = type.substr(0, type.find_last_not_of("0123456789") + 1);
  for (int i = 0; i <= static_cast<int>(Scalar::f64); ++i) {
    if (type == scalar_name(static_cast<Scalar>(i))) return true;
  }
  return false;
}

/// The names that the device may give to what the host calls `layout`.
std::vector<std::string> accepted_types(const Layout& layout, const Declarations& declarations) {
  std::vector<std::string> names{declarations.type_name(layout)};
  if (layout.kind == Layout::Kind::structure) return names;
  const std::string length = layout.length > 1 ? std::to_string(layout.length) : "";
  const auto accept = [&](std::optional<Scalar> scalar, const std::string& suffix) {
    names.push_back(fmt::format("{}{}", scalar_name(scalar.value_or(layout.scalar)), suffix));
  };
  // cl_half is a ushort on the host, and cl_float3 is a cl_float4.
  if (layout.scalar == Scalar::f16 || layout.scalar == Scalar::u16) accept(Scalar::f16, length);
  if (layout.length == 4) accept(layout.scalar, "3");
  if (layout.is_enum)
    accept(find_scalar(layout.size, false, !is_signed_integer(layout.scalar)), "");
  return names;
}

/// Drivers report a typedef by its own name, so the compiler is asked what it stands for.
bool is_alias_of(const ProgramState& program, std::string_view type,
                 const std::vector<std::string>& names) {
  std::vector<std::string> tests;
  for (const std::string& name : names) {
    if (name.starts_with("half") && name != "half") continue;  // it may not exist
    tests.push_back(fmt::format("__builtin_types_compatible_p({}, {})", type, name));
  }
  const std::string test = fmt::format("{}\ntypedef char clabi_types_agree[{} ? 1 : -1];",
                                       program.text(), fmt::join(tests, " || "));
  return try_build(program.device(), program.complete(test)).has_value();
}

bool types_agree(const ProgramState& program, const Parameter& host,
                 const DeclaredParameter& device) {
  const Declarations& declarations = program.declarations();
  if (is_image(host) || host.kind == Kind::sampler || host.kind == Kind::log) {
    return device.type == counterpart(host, declarations).type;
  }
  const Layout& layout = innermost_element(*host.layout);
  const std::string type = element_type(device);
  const std::vector<std::string> names = accepted_types(layout, declarations);
  if (type == "void" || std::ranges::count(names, type) > 0) return true;
  const auto has_that_name = [&](const Layout& other) {
    return declarations.type_name(other) == type;
  };
  if (is_built_in(type) || std::ranges::any_of(declarations.structs(), has_that_name)) return false;
  // A hand-written struct may have any name. Its members are compared next.
  if (program.is_hand_written() && layout.kind == Layout::Kind::structure) return true;
  return is_alias_of(program, spelled_element_type(device), names);
}

}  // namespace

std::string Signature::describe(std::size_t index) const {
  const std::string name = device.empty() ? "" : fmt::format(" ({})", device[index].name);
  return fmt::format("argument {}{} of kernel {}", index + 1, name, kernel);
}

std::string spelled_element_type(const DeclaredParameter& parameter) {
  return parameter.type.substr(0, parameter.type.find_first_of("*["));
}

std::string element_type(const DeclaredParameter& parameter) {
  const std::string spelled = spelled_element_type(parameter);
  std::string type;
  for (const std::string_view word : words_of(spelled)) {
    if (word == "unsigned") {
      type = "u";
    } else if (word != "struct" && word != "enum" && word != "const" && word != "signed" &&
               !word.starts_with("__")) {
      type += word;
    }
  }
  return type == "u" ? "uint" : type;
}

void check_signature(const ProgramState& program, const Signature& signature) {
  for (std::size_t i = 0; i < signature.device.size(); ++i) {
    const Parameter& host = signature.host[i];
    const DeclaredParameter& device = signature.device[i];
    const DeclaredParameter expected = counterpart(host, program.declarations());
    const bool same_space =
        device.space == expected.space && (device.is_const || !expected.is_const);
    if (!same_space || !types_agree(program, host, device)) {
      throw LayoutError(failure(
          "signature_mismatch",
          "{} is `{}` in OpenCL C, but its C++ type stands for `{}`. Check the order of the "
          "arguments, or use {}",
          signature.describe(i), spelled(device), spelled(expected), advice_for(device)));
    }
  }
}

}  // namespace clabi::detail
