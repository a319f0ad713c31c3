#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "clabi/message.hpp"

namespace clabi {

/// The base of everything that clabi throws. The message names the cause and the fix.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& text) : Error(Message{.words = text}) {}
  explicit Error(const char* text) : Error(std::string(text)) {}
  explicit Error(Message message)
      : std::runtime_error(message.text()),
        message_(std::make_shared<const Message>(std::move(message))) {}

  /// The error as data. If it has no specific code, it has that of its class, such as "input".
  Message message() const {
    Message message = *message_;
    message.severity = Severity::error;
    if (message.code.empty()) message.code = class_code();
    return message;
  }

 private:
  virtual const char* class_code() const { return "error"; }

  /// An exception must be copied without throwing.
  std::shared_ptr<const Message> message_;
};

/// A file, parameter or argument that the caller has to correct.
class InputError : public Error {
 public:
  using Error::Error;

 private:
  const char* class_code() const override { return "input"; }
};

/// No usable device, or a failure in the OpenCL driver.
class DeviceError : public Error {
 public:
  using Error::Error;

 private:
  const char* class_code() const override { return "device"; }
};

/// OpenCL C that the driver would not compile. The message holds the build log.
class BuildError : public Error {
 public:
  using Error::Error;

 private:
  const char* class_code() const override { return "build"; }
};

/// Host and device disagree about a struct or a kernel's parameters.
class LayoutError : public Error {
 public:
  using Error::Error;

 private:
  const char* class_code() const override { return "layout"; }
};

/// The operating system failed a valid request, as when a disk is full.
class SystemError : public Error {
 public:
  using Error::Error;

 private:
  const char* class_code() const override { return "system"; }
};

/// The caller asked for the work to stop.
class Cancelled : public Error {
 public:
  using Error::Error;

 private:
  const char* class_code() const override { return "cancelled"; }
};

}  // namespace clabi
