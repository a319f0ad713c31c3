#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

namespace clabi::tools {

/// Standard error: messages, each said once, and on a terminal a bar for any stage that takes long.
class Console {
 public:
  explicit Console(bool is_quiet);
  ~Console();

  void note(const std::string& message);
  /// Even when quiet.
  void warn(const std::string& message);

  /// Starts a stage, such as "tracing". An empty name ends the last one.
  void begin(const std::string& stage);
  /// The part of the stage that is done.
  void advance(double part);

 private:
  using Clock = std::chrono::steady_clock;

  void print(const std::string& line);
  double seconds() const;
  std::string bar() const;
  void keep_drawing();
  void erase_bar();

  bool is_quiet_;
  std::mutex mutex_;
  std::set<std::string> said_;
  std::string stage_;
  Clock::time_point stage_start_;
  std::optional<double> part_;
  /// The seconds that the whole stage will take, at its pace up to the last advance.
  double forecast_ = 0;
  bool is_bar_shown_ = false;
  bool is_closing_ = false;
  std::condition_variable closing_;
  std::thread drawer_;
};

}  // namespace clabi::tools
