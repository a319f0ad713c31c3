#pragma once

#include <stdexcept>

namespace clabi {

/// The base of everything that clabi throws. The message names the cause and the fix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file, parameter or argument that the caller has to correct.
class InputError : public Error {
 public:
  using Error::Error;
};

/// No usable device, or a failure in the OpenCL driver.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// OpenCL C that the driver would not compile. The message holds the build log.
class BuildError : public Error {
 public:
  using Error::Error;
};

/// Host and device disagree about a struct or a kernel's parameters.
class LayoutError : public Error {
 public:
  using Error::Error;
};

/// The operating system failed a valid request, as when a disk is full.
class SystemError : public Error {
 public:
  using Error::Error;
};

/// The caller asked for the work to stop.
class Cancelled : public Error {
 public:
  using Error::Error;
};

}  // namespace clabi
