#include "trace/lattice/buffer_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "cl_lattice.hpp"
#include "clabi/error.hpp"
#include "clabi/trace/buffer_field.hpp"
#include "field/storage.hpp"
#include "support/arithmetic.hpp"

namespace clabi {
namespace detail {
namespace {

/// Vectors that one work-item surveys.
constexpr std::size_t survey_run = 32;

Range intake_range(std::size_t items, const Device& device) {
  const std::size_t group = device.info().type == DeviceType::gpu ? 64 : 32;
  return Range{round_up(items, group)}.in_groups_of_at_most(group);
}

}  // namespace

BufferReader::BufferReader(Queue queue, Buffer<const float> xyz, const Shape& shape)
    : queue_(std::move(queue)),
      xyz_(std::move(xyz)),
      shape_(shape),
      program_(queue_.device(), cl_lattice::intake,
               {.constants = {{"RUN", static_cast<int>(survey_run)}}}),
      survey_(program_, "surveyVectors"),
      store_(program_, "storeVectors") {}

double BufferReader::read(const Region& region, double unit, std::span<float> out) const {
  const auto [columns, rows, layers] = region.count;
  const std::size_t rows_at_once = columns == shape_[0] ? rows : 1;
  for (std::size_t row = 0; row < rows * layers; row += rows_at_once) {
    const std::size_t j = region.first[1] + row % rows;
    const std::size_t k = region.first[2] + row / rows;
    queue_.read(xyz_, out.subspan(3 * columns * row, 3 * columns * rows_at_once),
                3 * (region.first[0] + shape_[0] * (j + shape_[1] * k)));
  }
  const double largest = survey_floats(out).largest;
  for (float& number : out.first(unit != 1 ? out.size() : 0))
    number = static_cast<float>(number / unit);
  return largest;
}

BufferReader::Survey BufferReader::survey(const float3& signs) const {
  const Device& device = queue_.device();
  std::array<std::uint32_t, 4> bits{};
  const Buffer<std::uint32_t> found(device, bits.size());
  queue_.zero(found);
  survey_(queue_, intake_range(divide_up(count(), survey_run), device), count(), signs, xyz_,
          found);
  queue_.read(found, std::span(bits));
  const auto from = [&](std::size_t first) {
    return FloatSurvey{std::bit_cast<float>(bits[first]), bits[first + 1] != bits[first]};
  };
  return {from(0), from(2)};
}

bool BufferReader::store(const Device& device, const Buffer<float>& to, std::size_t width,
                         const float3& factors) const {
  if (device.context() != queue_.device().context()) return false;
  store_(queue_, intake_range(count(), queue_.device()), count(), static_cast<std::uint32_t>(width),
         factors, xyz_, to);
  queue_.finish();
  return true;
}

}  // namespace detail

VectorField view_buffer(const Queue& queue, const Grid& grid, const Buffer<const float>& xyz,
                        Centering centering) {
  const std::size_t count = detail::sample_count(grid, centering);
  const detail::Shape shape = detail::sample_shape(grid, centering);
  if (xyz.size() / 3 < count) {
    throw InputError(
        fmt::format("{} vectors need {} floats, but the buffer holds {}; check the grid's shape",
                    fmt::join(shape, " x "), 3 * count, xyz.size()));
  }
  return detail::FieldAccess::make(grid, centering,
                                   std::make_shared<detail::BufferReader>(queue, xyz, shape));
}

}  // namespace clabi
