#include "common/flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "clabi/error.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::tools {

Numbers parse_numbers(const std::string& flag, const std::string& form, const std::string& value) {
  const auto items = detail::split(value, ",");
  const auto most = detail::split(form, ",").size();
  const auto least = most - static_cast<std::size_t>(std::ranges::count(form, '['));
  Numbers numbers;
  for (const std::string_view item : items) {
    const std::optional<double> number = detail::parse_number(item);
    if (!number || std::isnan(*number) || (items.size() != least && items.size() != most)) {
      throw InputError(fmt::format("{} is '{}'; it takes {} {}", flag, value,
                                   most == 1 ? "the number" : "the numbers", form));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

void Flags::toggle(const std::string& flag, const std::string& help, bool& target) {
  app_.add_flag(flag, target, help)->group(group_);
}

void Flags::text(const std::string& flag, const std::string& form, const std::string& help,
                 const std::function<void(const std::string&)>& store, Repeats repeats) {
  const auto store_each = [store](const std::vector<std::string>& values) {
    for (const std::string& value : values) store(value);
    return true;
  };
  CLI::Option* option =
      app_.add_option(flag, CLI::callback_t(store_each), help)->type_name(form)->group(group_);
  if (repeats == Repeats::yes) option->take_all()->allow_extra_args(option->get_positional());
}

void Flags::choice(const std::string& flag, const std::vector<std::string>& names,
                   const std::string& help, const std::function<void(std::size_t)>& store) {
  text(flag, fmt::format("{}", fmt::join(names, "|")), help, [=](const std::string& value) {
    const auto found = std::ranges::find(names, detail::lower_case(value));
    if (found == names.end()) {
      throw InputError(
          fmt::format("{} is '{}'; it takes one of {}", flag, value, fmt::join(names, ", ")));
    }
    store(static_cast<std::size_t>(found - names.begin()));
  });
}

void Flags::list(const std::string& flag, const std::string& form, const std::string& help,
                 const std::function<void(const Numbers&)>& store, Repeats repeats) {
  text(
      flag, form, help, [=](const std::string& value) { store(parse_numbers(flag, form, value)); },
      repeats);
}

CommandLine::CommandLine(const std::string& tool, const std::string& purpose,
                         const std::string& footer, const std::string& device_help,
                         CommonArguments& common)
    : app_(std::make_unique<CLI::App>(purpose, tool)) {
  app_->footer(footer);
  app_->get_formatter()->column_width(32);
  app_->set_version_flag("--version", tool + " " CLABI_VERSION);
  app_->add_option("--device", common.device, device_help)
      ->type_name("DEVICE")
      ->envname("CLABI_DEVICE");
  app_->add_flag("--list-devices", common.list_devices, "Print the OpenCL devices");
  app_->add_flag("--json", common.json, "Print the result as JSON");
}

CommandLine::~CommandLine() = default;

bool CommandLine::parse(int argc, const char* const* argv) {
  try {
    app_->parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    app_->exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", error.what()));
  }
}

bool CommandLine::has(const std::string& flag) const { return app_->count(flag) > 0; }

std::vector<std::string> CommandLine::values_of(const std::string& flag) const {
  return app_->get_option(flag)->results();
}

void CommandLine::refuse_together(const std::string& one, const std::string& other,
                                  const std::string& advice) const {
  if (!has(one) || !has(other)) return;
  throw InputError(fmt::format("{} does not go with {}; {}", one, other, advice));
}

std::vector<std::string> CommandLine::given_in(const std::string& title) const {
  std::vector<std::string> flags;
  for (const CLI::Option* option : app_->get_options()) {
    if (option->get_group() == title && option->count() > 0) flags.push_back(option->get_name());
  }
  return flags;
}

std::uint32_t whole(const char* flag, double number, double least) {
  if (number < least || number > UINT32_MAX || number != std::floor(number)) {
    throw InputError(fmt::format("{} has {}; it takes whole numbers from {} to {}", flag, number,
                                 least, UINT32_MAX));
  }
  return static_cast<std::uint32_t>(number);
}

}  // namespace clabi::tools
