#include "common/tool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <nlohmann/json.hpp>

#include "clabi/compute/device.hpp"
#include "clabi/error.hpp"
#include "support/platform/program/program.hpp"

namespace clabi::tools {

std::string as_flag(const Option& option) {
  // A flag has its option's name with dashes, unless it is listed here.
  static const std::map<std::string, std::string> renamed{
      {"arrays", "attributes"}, {"memory", "memory_limit"}, {"release_times", "seeds"}};
  const auto other = renamed.find(option.name);
  std::string flag = "--" + (other != renamed.end() ? other->second : option.name);
  std::ranges::replace(flag, '_', '-');
  if (!option.key.empty()) return fmt::format("{} {}={}", flag, option.key, option.value);
  return option.value.empty() ? flag : flag + ' ' + option.value;
}

nlohmann::ordered_json as_json(std::span<const Message> messages) {
  constexpr std::array severities{"note", "warning", "error"};
  auto list = nlohmann::ordered_json::array();
  for (const Message& message : messages) {
    auto options = nlohmann::ordered_json::array();
    for (const auto& [place, option] : message.mentions)
      options.push_back({{"name", option.name}, {"key", option.key}, {"value", option.value}});
    list.push_back({{"severity", severities.at(static_cast<std::size_t>(message.severity))},
                    {"code", message.code},
                    {"options", options},
                    {"text", message.text(as_flag)}});
  }
  return list;
}

int run_tool(std::string_view name, const std::function<int()>& body) {
  set_up_streams();
  const auto report = [&](std::string_view message, int status) {
    fmt::print(stderr, "{}: {}\n", name, message);
    return status;
  };
  try {
    const int status = body();
    return std::fflush(stdout) == 0 ? status : report("cannot write to standard output", failure);
  } catch (const InputError& error) {
    return report(error.message().text(as_flag), bad_input);
  } catch (const Error& error) {
    return report(error.message().text(as_flag), failure);
  } catch (const std::bad_alloc&) {
    return report("out of memory; ask for less at once", failure);
  } catch (const std::exception& error) {
    return report(error.what(), failure);
  }
}

void list_devices(bool wants_json) {
  cl_device_id best = Device::matching("all").front().id();
  auto listing = nlohmann::ordered_json::array();
  for (const Device& device : Device::all()) {
    const DeviceInfo& info = device.info();
    const char* type = info.type == DeviceType::gpu   ? "gpu"
                       : info.type == DeviceType::cpu ? "cpu"
                                                      : "other";
    if (!wants_json) {
      fmt::print("{}: {}, {}, {} MB{}\n", listing.size(), device.description(), type,
                 info.memory >> 20U, device.id() == best ? ", the best" : "");
    }
    listing.push_back({{"index", listing.size()},
                       {"name", info.name},
                       {"platform", info.platform},
                       {"driver", info.driver_version},
                       {"type", type},
                       {"memory", info.memory}});
  }
  if (wants_json) print_json(listing);
}

void print_json(const nlohmann::ordered_json& json) {
  // Names from a user's file need not be UTF-8.
  fmt::print("{}\n", json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace clabi::tools
