// Readers of the values that a field holds itself.

#include "field/storage.hpp"
#include "field/view_reader.hpp"

namespace clabi::detail {
namespace {

class HeldReader : public RegionReader {
 public:
  HeldReader(std::span<const float> values, std::size_t components,
             const std::array<std::size_t, 3>& shape, double unit,
             std::shared_ptr<const void> owner)
      : view_(views_of(values, components), shape, std::move(owner)), unit_(unit) {}

  double read(const Region& region, double unit, std::span<float> out) const override {
    return unit_ * view_.read(region, unit / unit_, out);
  }
  bool is_in_file() const override { return false; }
  std::span<const float> in_place() const override {
    return unit_ == 1 ? view_.in_place() : std::span<const float>();
  }

 private:
  static std::vector<ArrayView> views_of(std::span<const float> values, std::size_t components) {
    std::vector<ArrayView> views;
    for (std::size_t i = 0; i < components; ++i)
      views.emplace_back(&values[i], static_cast<std::ptrdiff_t>(components * sizeof(float)));
    return views;
  }

  ViewReader view_;
  double unit_;
};

}  // namespace

std::shared_ptr<const RegionReader> vectors_of(const VectorField& field) {
  const FieldData& data = FieldAccess::data(field);
  if (data.reader) return data.reader;
  return std::make_shared<HeldReader>(data.components.values.span(), 3, field.shape(),
                                      data.components.unit, std::make_shared<VectorField>(field));
}

std::shared_ptr<const RegionReader> values_of(const VectorField& field,
                                              const std::shared_ptr<const FieldArray>& array) {
  if (array->reader) return array->reader;
  return std::make_shared<HeldReader>(array->values.span(), array->components,
                                      sample_shape(FieldAccess::data(field), array->centering), 1,
                                      array);
}

}  // namespace clabi::detail
