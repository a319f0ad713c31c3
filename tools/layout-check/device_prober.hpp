#pragma once

#include <optional>
#include <string>
#include <vector>

#include "layout-check/messages.hpp"

namespace clabi::tools {

/// Puts questions about the user's structs to one device.
class DeviceProber {
 public:
  /// `own` has the user's source and flags. `records` are the device's, and must outlive this.
  DeviceProber(DeviceEntry device, ProbeRequest own, const std::vector<Record>& records,
               double seconds);

  /// Has the driver lay out the records at these indices. Call it once, before all else.
  void measure(const std::vector<std::size_t>& indices);

  const DeviceEntry& device() const { return device_; }
  /// Empty if the driver built the user's own source. If not, it gets only the declarations.
  const std::string& build_log() const { return build_log_; }
  /// A record's layout on this device, or else why it is not known.
  const ProbeAnswer& measurement(std::size_t index) const { return measurements_.at(index); }

  /// Sends test bytes through a kernel with these parameters, whose records have been measured.
  ProbeAnswer send(const std::vector<KernelParameter>& parameters) const;

 private:
  ProbeRequest request_for(ProbeRequest::Job job,
                           const std::vector<KernelParameter>& parameters) const;
  /// Why the declarations alone would prove nothing about a record, if they would not.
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
