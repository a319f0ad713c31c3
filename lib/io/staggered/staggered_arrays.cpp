// Lets the arrays of an archive be read by the rules for staggered variables.

#include <utility>

#include "io/staggered/staggered.hpp"
#include "io/tables/column_names.hpp"

namespace clabi::detail {
namespace {

/// An array can only be read from its start, so this keeps what the next slabs will need.
class HeldArray {
 public:
  /// The slabs will have `count` values in all.
  HeldArray(StoredArray array, std::size_t count) : array_(std::move(array)), count_(count) {}

  void operator()(const Slab& slab, std::span<double> out) {
    StoredArray part = array_;
    Sizes fixed;
    while (part.rank() > 1 && slab.count[fixed.size()] == 1 &&
           part.size() / part.shape[0] >= count_) {
      fixed.push_back(slab.start[fixed.size()]);
      part = part.slice(0, fixed.back());
    }
    if (numbers_.empty() || fixed != fixed_) numbers_ = numbers_of(part);
    fixed_ = fixed;
    Sizes strides(array_.rank());
    std::size_t stride = 1;
    for (const std::size_t d : part.by_speed())
      strides[fixed.size() + d] = std::exchange(stride, stride * part.shape[d]);
    for (std::size_t i = 0; i < out.size(); ++i) {
      std::size_t place = 0;
      for (std::size_t d = strides.size(), left = i; d-- > 0; left /= slab.count[d])
        place += (slab.start[d] + left % slab.count[d]) * strides[d];
      out[i] = numbers_[place];
    }
  }

 private:
  StoredArray array_;
  std::size_t count_;
  /// These are the first indices of the part whose numbers are held.
  Sizes fixed_;
  std::vector<double> numbers_;
};

class ArrayVariables : public VariableFile {
 public:
  explicit ArrayVariables(const std::vector<StoredArray>& arrays) : arrays_(arrays) {
    for (const StoredArray& array : arrays) {
      Variable& variable = variables.emplace_back(Variable{array.name, {}, array.type.number});
      for (const std::size_t size : array.shape) variable.dimensions.push_back({"", size});
      if (const std::string unit = column_of(array.name).unit; !unit.empty())
        variable.attributes["units"] = {{unit}};
    }
  }

  SlabReader open(const Variable& variable, std::size_t count, std::size_t /*cache*/) override {
    return HeldArray(arrays_[static_cast<std::size_t>(&variable - variables.data())], count);
  }
  std::optional<PlainVariable> plain(const Variable& /*variable*/) override { return std::nullopt; }
  std::vector<std::string> labels_along(const Dimension& /*dimension*/) override { return {}; }

 private:
  std::vector<StoredArray> arrays_;
};

}  // namespace

std::unique_ptr<FieldSource> open_staggered(const std::vector<StoredArray>& arrays,
                                            const ReadOptions& options) {
  std::unique_ptr<VariableFile> file = std::make_unique<ArrayVariables>(arrays);
  return open_staggered(file, options);
}

}  // namespace clabi::detail
