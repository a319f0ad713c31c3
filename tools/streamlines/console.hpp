#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "clabi/message.hpp"

namespace clabi::tools {

/// Standard error: messages, each said once, and on a terminal a bar for any stage that takes long.
class Console {
 public:
  explicit Console(bool is_quiet);
  ~Console();

  /// Prints a note or a warning with its options spelled as flags, and keeps it for --json. A quiet
  /// console prints only the warnings.
  void tell(const Message& message);
  std::vector<Message> messages() const;
  /// Prints what the run has found or done, unless the console is quiet.
  void report(const std::string& line);

  /// Starts a stage, such as "tracing". An empty name ends the last one.
  void begin(const std::string& stage);
  /// Starts the stage that builds the kernels. A long wait is explained, in a pipe too.
  void begin_building();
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
  mutable std::mutex mutex_;
  std::vector<Message> messages_;
  std::string stage_;
  Clock::time_point stage_start_;
  bool is_wait_unexplained_ = false;
  std::optional<double> part_;
  /// The seconds that the whole stage will take, at its pace up to the last advance.
  double forecast_ = 0;
  bool is_bar_shown_ = false;
  bool is_closing_ = false;
  std::condition_variable closing_;
  std::thread drawer_;
};

}  // namespace clabi::tools
