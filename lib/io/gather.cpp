#include "io/gather.hpp"

#include <cmath>
#include <cstring>

#include "io/input_file.hpp"
#include "support/parallel.hpp"

namespace clabi::detail {
namespace {

/// Which of x, y and z each given component is. Two components of a plane grid lie in the plane.
AxisSequence component_axes(const Grid& grid, std::size_t components) {
  const Box box = grid.bounds();
  if (components == 3 || box.min[2] == box.max[2]) return {0, 1, 2};
  if (box.min[1] == box.max[1]) return {0, 2, 1};
  if (box.min[0] == box.max[0]) return {1, 2, 0};
  return {0, 1, 2};
}

/// With room for a field's padding, so that adding it moves nothing.
void make_room(HostArray<float>& values, std::size_t count) {
  values.expect(count + FieldData::padding);
  values.resize(count);
}

void swap_bytes(std::span<float> values) {
  for (float& value : values) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    bits = __builtin_bswap32(bits);
    std::memcpy(&value, &bits, sizeof bits);
  }
}

/// Reads straight into place, if the file has the array as memory would.
bool copy_stored(FieldSource& source, std::size_t array, HostArray<float>& values) {
  if (source.order(array) != AxisSequence{0, 1, 2}) return false;
  const std::optional<StoredFloats> stored = source.stored_floats(array);
  if (!stored) return false;
  const ArrayInfo& info = source.arrays[array];
  const std::size_t count = info.components * sample_count(source.grid, info.centering);
  const auto open_at = [&](std::size_t first) {
    InputFile file(stored->file);
    file.set_binary();
    file.seek(stored->start + first * sizeof(float));
    return file;
  };
  open_at(0).require(count, sizeof(float), "numbers of " + quote(info.name));
  make_room(values, count);
  // Small enough to be still in the cache when its bytes are swapped.
  constexpr std::size_t run = std::size_t{1} << 16U;
  parallel_for(count, 16 * run, [&](std::size_t first, std::size_t end) {
    InputFile file = open_at(first);
    for (; first < end; first += run) {
      const std::span<float> part = values.span().subspan(first, std::min(run, end - first));
      file.read(std::as_writable_bytes(part));
      if (stored->order != std::endian::native) swap_bytes(part);
    }
  });
  return true;
}

/// Returns the largest finite number that it met, before dividing by the unit.
double convert_vectors(FieldSource& source, const std::vector<std::size_t>& chosen, double scale,
                       ScaledFloats& floats) {
  const ArrayInfo& first_array = source.arrays[chosen.front()];
  const std::size_t components = first_array.components * chosen.size();
  const AxisSequence axes = component_axes(source.grid, components);
  const std::size_t size = 3 * sample_count(source.grid, first_array.centering);
  const double factor = scale / floats.unit;
  double largest = 0;
  for (std::size_t part = 0; part < chosen.size(); ++part) {
    for_each_number(
        source, chosen[part], [&] { make_room(floats.values, size); },
        [&](std::size_t sample, std::size_t component, double number) {
          if (std::abs(number) > largest && std::isfinite(number)) largest = std::abs(number);
          floats.values.span()[3 * sample + axes[source.component_order[part + component]]] =
              static_cast<float>(number * factor);
        });
  }
  if (components == 2) {
    for (std::size_t i = axes[2]; i < size; i += 3) floats.values.span()[i] = 0;
  }
  for (std::size_t i = 2; i < size && source.reverses_z; i += 3) floats.values.span()[i] *= -1;
  return largest * std::abs(scale);
}

}  // namespace

ScaledFloats gather_vectors(FieldSource& source, const std::vector<std::size_t>& chosen,
                            double scale) {
  ScaledFloats floats;
  if (scale == 1 && source.arrays[chosen.front()].components == 3 &&
      copy_stored(source, chosen.front(), floats.values)) {
    return floats;
  }
  floats.unit = unit_for(convert_vectors(source, chosen, scale, floats));
  // Rarely, the numbers turn out not to suit a float as they are.
  if (floats.unit != 1) convert_vectors(source, chosen, scale, floats);
  return floats;
}

FieldArray gather_array(FieldSource& source, std::size_t array) {
  const ArrayInfo& info = source.arrays[array];
  FieldArray gathered{info.name, info.components, info.centering, {}};
  if (copy_stored(source, array, gathered.values)) return gathered;
  const std::size_t size = info.components * sample_count(source.grid, info.centering);
  for_each_number(
      source, array, [&] { gathered.values.resize(size); },
      [&](std::size_t sample, std::size_t component, double number) {
        gathered.values.span()[info.components * sample + component] = static_cast<float>(number);
      });
  return gathered;
}

}  // namespace clabi::detail
