#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "clabi/layout/reflect.hpp"

namespace clabi {

/// A named C++ value for ProgramOptions::constants. In OpenCL C, a number or a vector becomes a
/// macro, and a struct or an array becomes a `constant` variable.
class Definition {
 public:
  template <class T>
  Definition(std::string name, const T& value) : name_(std::move(name)) {
    // OpenCL's own truth values are ints.
    if constexpr (std::is_same_v<T, bool>) {
      hold(value ? 1 : 0);
    } else {
      hold(value);
    }
  }

  const std::string& name() const { return name_; }
  const Layout& layout() const { return *layout_; }
  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  template <class T>
  void hold(const T& value) {
    layout_ = &layout_of<T>();
    bytes_.resize(sizeof(T));
    std::memcpy(bytes_.data(), &value, sizeof(T));
  }

  std::string name_;
  const Layout* layout_ = nullptr;
  std::vector<std::byte> bytes_;
};

}  // namespace clabi
