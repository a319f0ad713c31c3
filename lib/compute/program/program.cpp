#include "clabi/compute/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "compute/program/definitions.hpp"
#include "compute/program/program_state.hpp"
#include "compute/quirks.hpp"
#include "compute/source/rewrite.hpp"
#include "compute/source/source_text.hpp"
#include "compute/verify/verify.hpp"
#include "device_libraries.hpp"
#include "support/message.hpp"
#include "support/platform/encoding.hpp"

namespace clabi {
namespace detail {
namespace {

/// Any word before `void`, other than a helper's, may be a macro for `kernel`.
bool may_be_kernel(const FunctionText& function) {
  return std::ranges::any_of(function.prefix, [](std::string_view token) {
    return is_word(token) && token != "void" && token != "static" && token != "inline";
  });
}

/// The struct that a parameter takes by value, if its text shows one.
const Layout* struct_in(Tokens parameter, const Declarations& declarations) {
  if (!std::ranges::all_of(parameter, is_word)) return nullptr;
  const Tokens type = parameter.first(parameter.size() - 1);
  for (const Layout& layout : declarations.structs()) {
    if (std::ranges::count(type, declarations.type_name(layout)) > 0) return &layout;
  }
  return nullptr;
}

ProgramOptions with_types_of_constants(ProgramOptions options) {
  for (const Definition& constant : options.constants) options.structs.push_back(constant.layout());
  return options;
}

}  // namespace

ProgramState::ProgramState(Device device, std::string source, ProgramOptions options)
    : device_(std::move(device)),
      text_(std::move(source)),
      options_(with_types_of_constants(std::move(options))),
      declarations_(options_.structs),
      definitions_(definitions_of(options_, declarations_, device_.info())) {
  if (!device_.info().lacks.empty()) {
    throw DeviceError(failure("no_device", "{} cannot run clabi's programs; choose another device",
                              device_.description()));
  }
  for (const Layout& layout : options_.structs) require_support(device_.info(), layout);
  options_.flags = with_needed_flags(options_.flags, device_.info(), options_.structs);
  // After our declarations, a byte-order mark would be in mid-file.
  text_.erase(0, encoding_of_text(text_).mark.size());
  take_device_libraries();
  route_foreseen_parameters();
  built_ = build_or_load(device_, complete(text_));
}

/// Blanks out each #include of clabi's own .cl files, whose embedded text goes ahead of the source.
void ProgramState::take_device_libraries() {
  bool wants_log = false;
  for (const std::string_view token : tokenize(text_)) {
    const std::string_view file = included_file(token);
    if (file != "clabi/text.cl" && file != "clabi/log.cl") continue;
    wants_log |= file == "clabi/log.cl";
    libraries_ = std::string(device_libraries::text) + (wants_log ? device_libraries::log : "");
    const auto start = text_.begin() + (token.data() - text_.data());
    std::replace_if(
        start, start + std::ssize(token), [](char c) { return c != '\n'; }, ' ');
  }
}

/// Applies the known repairs before the first build, because a driver may fail or hang on the
/// source as it is.
void ProgramState::route_foreseen_parameters() {
  const std::string original = text_;
  const std::vector<std::string_view> tokens = tokenize(original);
  for (const FunctionText& function : find_functions(tokens)) {
    if (!may_be_kernel(function) || std::ranges::any_of(function.parameters, is_directive))
      continue;
    const std::vector<Tokens> parameters = list_items(function.parameters);
    std::vector<const Layout*> layouts;
    for (const Tokens parameter : parameters)
      layouts.push_back(struct_in(parameter, declarations_));
    const std::vector<Route> routes = foreseen_routes(device_.info(), layouts);
    RoutedParameters names;
    for (std::size_t i = 0; i < routes.size(); ++i) {
      if (!routes[i].through_buffer) continue;
      names.emplace(parameters[i].back(), layouts[i]);
      route_reasons_[{std::string(function.name), std::string(parameters[i].back())}] =
          routes[i].reason;
    }
    // If the rewrite fails, the Kernel's constructor reports it.
    if (!names.empty()) text_ = with_routed_parameters(text_, function.name, names).value_or(text_);
  }
}

std::string ProgramState::reason_for_route(const std::string& kernel,
                                           const std::string& parameter) const {
  const auto found = route_reasons_.find({kernel, parameter});
  return found == route_reasons_.end() ? "" : found->second;
}

std::string ProgramState::declared_text() const {
  const bool spells_tail = needs(device_.info(), Remedy::declare_tail_padding);
  return declarations_.text(spells_tail ? TailPadding::member : TailPadding::compiler);
}

Source ProgramState::complete(std::string_view text, std::string_view macros) const {
  std::string file = options_.file_name;
  std::ranges::replace(file, '\\', '/');
  std::erase_if(file, [](char c) { return c == '"' || c == '\n'; });
  return {fmt::format("{}{}{}{}#line 1 \"{}\"\n{}\n", is_hand_written() ? "" : declared_text(),
                      libraries_, definitions_, macros, file, text),
          options_.flags};
}

Source ProgramState::with_definitions(const std::string& text) const {
  return {definitions_ + text, options_.flags};
}

Source ProgramState::struct_source() const {
  return is_hand_written() ? complete(text_) : Source{declared_text(), options_.flags};
}

}  // namespace detail

Program::Program(const Device& device, std::string source, ProgramOptions options)
    : state_(
          std::make_shared<detail::ProgramState>(device, std::move(source), std::move(options))) {}

const Device& Program::device() const { return state_->device(); }
cl_program Program::handle() const { return state_->built().program(); }

}  // namespace clabi
