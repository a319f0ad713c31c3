#pragma once

#include <optional>
#include <string>
#include <vector>

#include "layout-check/messages.hpp"

namespace clabi::tools {

/// Measures the user's structs on one device, and sends test bytes through them.
class DeviceProber {
 public:
  /// `own` holds the user's source and flags. `records` are the kernels' structs, and must outlive
  /// the prober.
  DeviceProber(DeviceEntry device, ProbeRequest own, const std::vector<Record>& records,
               double seconds);

  /// Has the driver lay out the records at these indices. Call it once, before all else.
  void measure(const std::vector<std::size_t>& indices);

  const DeviceEntry& device() const { return device_; }
  /// Why the driver could not build the user's source, or empty if it could. After such a failure
  /// the probes hold only the structs' declarations.
  const std::string& build_log() const { return build_log_; }
  /// A record's layout on this device, or else why it is not known.
  const ProbeAnswer& measurement(std::size_t index) const { return measurements_.at(index); }

  /// Sends test bytes through a kernel with these parameters, whose records have been measured.
  ProbeAnswer send(const std::vector<KernelParameter>& parameters) const;

 private:
  ProbeRequest request_for(ProbeRequest::Job job,
                           const std::vector<KernelParameter>& parameters) const;
  /// Says why a record cannot be checked from its declaration alone, if it cannot.
  std::optional<ProbeAnswer> objection_to(const Record& record) const;
  void measure_together(const std::vector<std::size_t>& indices);

  DeviceEntry device_;
  ProbeRequest own_;
  const std::vector<Record>* records_;
  double seconds_;
  std::string build_log_;
  std::vector<ProbeAnswer> measurements_;
};

}  // namespace clabi::tools
