#include "streamlines/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "common/tool.hpp"
#include "support/platform/program/program.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

using namespace std::chrono_literals;

/// A message that cannot be shown is no reason to lose the lines.
void show(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

/// A line that wraps cannot be drawn over.
std::size_t usable_columns() { return terminal_columns().value_or(80) - 1; }

}  // namespace

Console::Console(bool is_quiet) : is_quiet_(is_quiet) {
  if (!is_quiet) drawer_ = std::thread([this] { keep_drawing(); });
}

Console::~Console() {
  if (!drawer_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    erase_bar();
    is_closing_ = true;
  }
  closing_.notify_one();
  drawer_.join();
}

void Console::tell(const Message& message) {
  {
    const std::lock_guard lock(mutex_);
    if (std::ranges::count(messages_, message) > 0) return;
    messages_.push_back(message);
  }
  const std::string text = message.text(as_flag);
  message.severity == Severity::note ? report(text) : print("warning: " + text);
}

std::vector<Message> Console::messages() const {
  const std::lock_guard lock(mutex_);
  return messages_;
}

void Console::report(const std::string& line) {
  if (!is_quiet_) print(line);
}

void Console::begin(const std::string& stage) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  stage_ = stage;
  stage_start_ = Clock::now();
  is_wait_unexplained_ = false;
  part_.reset();
  forecast_ = 0;
}

void Console::begin_building() {
  begin("building the kernels");
  const std::lock_guard lock(mutex_);
  is_wait_unexplained_ = true;
}

void Console::advance(double part) {
  const std::lock_guard lock(mutex_);
  part = std::clamp(part, 0.0, 1.0);
  if (part > std::max(0.02, part_.value_or(0))) forecast_ = seconds() / part;
  part_ = part;
}

void Console::print(const std::string& line) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  show(detail::printable(line) + '\n');
}

double Console::seconds() const {
  return std::chrono::duration<double>(Clock::now() - stage_start_).count();
}

std::string Console::bar() const {
  constexpr std::size_t width = 30;
  if (!part_) return fmt::format("{}, {:.0f} s", stage_, seconds());
  const double left = forecast_ - seconds();
  return fmt::format("{} [{:<{}}] {:3}%, {:.0f} s{}", stage_,
                     std::string(static_cast<std::size_t>(*part_ * width), '#'), width,
                     static_cast<int>(*part_ * 100), seconds(),
                     left > 2 ? fmt::format(", about {:.0f} s to go", left) : "");
}

void Console::keep_drawing() {
  const bool is_terminal = terminal_columns().has_value();
  std::unique_lock lock(mutex_);
  while (!closing_.wait_for(lock, 100ms, [this] { return is_closing_; })) {
    if (stage_.empty() || seconds() < 0.4) continue;
    if (seconds() > 1 && std::exchange(is_wait_unexplained_, false)) {
      erase_bar();
      show("the driver builds the kernels once for this kind of field and these options\n");
    }
    if (!is_terminal) continue;
    show('\r' + bar().substr(0, usable_columns()) + "\x1b[K");
    is_bar_shown_ = true;
  }
}

void Console::erase_bar() {
  if (std::exchange(is_bar_shown_, false)) show("\r\x1b[K");
}

}  // namespace clabi::tools
