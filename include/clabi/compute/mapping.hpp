#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace clabi {

/// Some elements of a buffer, mapped into the host's memory by Queue::map. They are unmapped when
/// the last copy of the mapping is destroyed.
template <class T>
class Mapping {
 public:
  Mapping() = default;

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return memory_ ? size_ : 0; }
  T* begin() const { return data(); }
  T* end() const { return data() + size(); }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  friend class Queue;
  Mapping(std::shared_ptr<void> memory, std::size_t size)
      : memory_(std::move(memory)), size_(size) {}

  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

}  // namespace clabi
