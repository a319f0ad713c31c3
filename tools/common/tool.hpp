#pragma once

// What the command-line tools have in common.

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>

#include "clabi/message.hpp"

namespace clabi::tools {

enum ExitStatus { done = 0, layouts_disagree = 1, bad_input = 2, failure = 3 };

struct CommonArguments {
  std::string device = "all";
  bool list_devices = false;
  bool json = false;
};

/// Spells an option as the tools' users type it, such as --axis-order xyz.
std::string as_flag(const Option& option);

/// A list with each message's severity, code, options and text.
nlohmann::ordered_json as_json(std::span<const Message> messages);

/// Runs a tool's body, and turns what it throws into a message and an exit status.
int run_tool(std::string_view name, const std::function<int()>& body);

/// Prints every device with its index. Throws, saying how to get one, if there is none.
void list_devices(bool wants_json);

void print_json(const nlohmann::ordered_json& json);

}  // namespace clabi::tools
