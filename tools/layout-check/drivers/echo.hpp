#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "layout-check/messages.hpp"

namespace clabi::tools {

/// A kernel such as a user would write, which reads every member of its by-value arguments and
/// indexes their arrays at run time. It shares no code with clabi's own probe, so it can test
/// clabi.
class Echo {
 public:
  static constexpr const char* kernel_name = "echo";

  explicit Echo(const std::vector<Layout>& arguments);

  /// The kernel without declarations. Its last parameter is `global ulong* report`.
  const std::string& source() const { return source_; }
  const void* bytes(std::size_t argument) const { return bytes_.at(argument).data(); }
  std::size_t report_size() const { return expected_.size(); }

  ProbeAnswer judge(const std::vector<std::uint64_t>& report) const;

 private:
  struct Value {
    std::string path;
    Scalar scalar;
    std::uint64_t bits;
  };

  void fill(const Layout& layout);

  std::string source_;
  std::vector<std::vector<std::uint8_t>> bytes_;
  std::vector<Value> expected_;
};

}  // namespace clabi::tools
