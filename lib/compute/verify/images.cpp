#include "compute/verify/images.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "clabi/error.hpp"
#include "compute/program/preprocessed.hpp"
#include "compute/program/program_state.hpp"
#include "layout/leaves.hpp"
#include "layout/scalars.hpp"
#include "support/message.hpp"

namespace clabi::detail {
namespace {

/// A call with an image among its arguments.
struct ImageCall {
  std::string_view caller;
  std::string_view callee;
  std::size_t position;
};

/// Whether an argument is the image, perhaps in brackets or as a choice of ?:.
bool passes(Tokens argument, std::string_view image) {
  for (std::size_t i = 0; i < argument.size(); ++i) {
    // What an inner call takes is not this argument.
    if (i > 0 && argument[i] == "(" && is_word(argument[i - 1])) {
      i += bracketed(argument, i).size() - 1;
    } else if (argument[i] == image &&
               (i == 0 || (argument[i - 1] != "." && argument[i - 1] != ">"))) {
      return true;
    }
  }
  return false;
}

/// The calls in `function` that take its parameter at `position`.
std::vector<ImageCall> calls_with(const FunctionText& function, std::size_t position) {
  std::vector<ImageCall> calls;
  const std::vector<Tokens> parameters = list_items(function.parameters);
  if (position >= parameters.size()) return calls;
  const Tokens body = function.body;
  for (std::size_t i = 0; i + 1 < body.size(); ++i) {
    if (!is_word(body[i]) || body[i + 1] != "(") continue;
    const std::vector<Tokens> arguments = list_items(bracketed(body, i + 1));
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      if (passes(arguments[k], parameters[position].back()))
        calls.push_back({function.name, body[i], k});
    }
  }
  return calls;
}

/// The calls that take a kernel's image, in every function that the image reaches. OpenCL has no
/// variables of image type, so an image travels only as an argument.
std::vector<ImageCall> image_calls(const Preprocessed& source, std::string_view kernel,
                                   std::size_t position) {
  std::vector<ImageCall> calls{{"", kernel, position}};
  std::set<std::pair<std::string_view, std::size_t>> seen;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const ImageCall call = calls[i];
    const std::vector<const FunctionText*> overloads = source.definitions(call.callee);
    // Only the compiler knows which of several overloads is meant.
    if (overloads.size() != 1 || !seen.emplace(call.callee, call.position).second) continue;
    const std::vector<ImageCall> inner = calls_with(*overloads.front(), call.position);
    // A function that asks for the pixel type chooses its calls by it.
    if (std::ranges::count(inner, "get_image_channel_data_type", &ImageCall::callee) > 0) continue;
    calls.insert(calls.end(), inner.begin(), inner.end());
  }
  return calls;
}

void check_image(const Preprocessed& source, const Signature& signature, std::size_t index) {
  const Parameter& image = signature.host[index];
  const Scalar scalar = image.layout->scalar;
  const bool is_seen_as_float = is_floating(scalar) || image.is_normalized;
  const std::string_view right = is_seen_as_float ? "f" : is_signed_integer(scalar) ? "i" : "ui";
  for (const ImageCall& call : image_calls(source, signature.kernel, index)) {
    const std::string_view stem = call.callee.starts_with("read") ? "read_image" : "write_image";
    if (!call.callee.starts_with(stem) || call.position != 0) continue;
    std::string_view used = call.callee.substr(stem.size());
    if (used == "h") used = "f";
    if (used == right || (used != "f" && used != "i" && used != "ui")) continue;
    throw LayoutError(failure("pixel_type",
                              "{} has {}pixels of {}, for which {} gives garbage; use {}{} in {}",
                              signature.describe(index), image.is_normalized ? "normalized " : "",
                              describe_type(*image.layout), call.callee, stem, right, call.caller));
  }
}

}  // namespace

void check_image_functions(const ProgramState& program, const Signature& signature) {
  if (std::ranges::none_of(signature.host, is_image)) return;
  const Preprocessed source(program.device(), program.with_definitions(program.text()));
  for (std::size_t i = 0; i < signature.host.size(); ++i) {
    if (is_image(signature.host[i])) check_image(source, signature, i);
  }
}

}  // namespace clabi::detail
