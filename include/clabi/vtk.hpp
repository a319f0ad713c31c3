#pragma once

#include <vtkStreamTracer.h>

#include <memory>

#include "clabi/compute/device.hpp"

namespace clabi {

/// A vtkStreamTracer that traces on an OpenCL device. It takes any data set or composite, and
/// keeps the field on the device until the input is modified. docs/vtk.md lists what differs.
class StreamTracer : public vtkStreamTracer {
 public:
  // NOLINTBEGIN(readability-identifier-naming)
  static StreamTracer* New();
  vtkTypeMacro(clabi::StreamTracer, vtkStreamTracer)

  /// The default is Device::best().
  void SetDevice(const Device& device);
  // NOLINTEND(readability-identifier-naming)

 protected:
  StreamTracer();
  ~StreamTracer() override;

  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clabi
