#include "clabi/compute/program.hpp"

#include <fmt/format.h>

#include "compute/program_state.hpp"
#include "compute/verify.hpp"

namespace clabi {
namespace detail {

ProgramState::ProgramState(Device device, std::string source, ProgramOptions options)
    : device_(std::move(device)),
      source_(std::move(source)),
      options_(std::move(options)),
      declarations_(options_.structs) {
  for (const Layout& layout : options_.structs) require_support(device_, layout);
  built_ = build(device_, whole_source());
}

Source ProgramState::whole_source() const {
  std::string file = options_.file_name;
  std::ranges::replace(file, '\\', '/');
  std::erase_if(file, [](char c) { return c == '"' || c == '\n'; });
  return {fmt::format("{}#line 1 \"{}\"\n{}\n", is_hand_written() ? "" : declarations_.text(), file,
                      source_),
          options_.flags};
}

Source ProgramState::struct_source() const {
  return is_hand_written() ? whole_source() : Source{declarations_.text(), options_.flags};
}

}  // namespace detail

Program::Program(const Device& device, std::string source, ProgramOptions options)
    : state_(
          std::make_shared<detail::ProgramState>(device, std::move(source), std::move(options))) {}

const Device& Program::device() const { return state_->device(); }

}  // namespace clabi
