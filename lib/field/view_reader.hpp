#pragma once

#include <memory>
#include <vector>

#include "clabi/field/array_view.hpp"
#include "field/region_reader.hpp"

namespace clabi::detail {

/// Reads the caller's memory, with a view for each component.
class ViewReader : public RegionReader {
 public:
  ViewReader(std::span<const ArrayView> components, const std::array<std::size_t, 3>& shape,
             std::shared_ptr<const void> owner);

  double read(const Region& region, double unit, std::span<float> out) const override;
  double number(std::size_t component, const std::array<std::size_t, 3>& index) const;
  bool is_in_file() const override { return false; }
  std::span<const float> in_place() const override;

 private:
  std::vector<ArrayView> components_;
  std::array<std::size_t, 3> shape_;
  std::shared_ptr<const void> owner_;
};

}  // namespace clabi::detail
