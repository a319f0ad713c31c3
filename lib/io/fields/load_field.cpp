#include "io/fields/load_field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "clabi/error.hpp"
#include "io/fields/choose_vectors.hpp"
#include "io/fields/gather.hpp"
#include "io/fields/mask.hpp"
#include "io/formats.hpp"
#include "io/regions/file_regions.hpp"
#include "io/staggered/staggered.hpp"
#include "support/message.hpp"
#include "support/platform/free_memory.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

std::string in_bytes(double bytes) {
  if (bytes >= 1e9) return fmt::format("{:.1f} GB", bytes / 1e9);
  return bytes >= 1e6 ? fmt::format("{:.1f} MB", bytes / 1e6) : fmt::format("{} bytes", bytes);
}

class FieldLoader {
 public:
  FieldLoader(FieldSource& source, const std::vector<std::size_t>& chosen,
              const ReadOptions& options)
      : source_(source),
        options_(options),
        vectors_(Recipe::for_vectors(source, chosen, options.vector_scale)) {
    for (const std::string& name : options.arrays)
      arrays_.push_back(Recipe::for_array(source, array_named(source, name)));
    vectors_.fill_value = options.fill_value;
    for (Recipe& array : arrays_) array.fill_value = options.fill_value;
  }

  double bytes() const {
    const auto bytes_of = [&](const Recipe& recipe) {
      return static_cast<double>(sizeof(float) * recipe.width *
                                 sample_count(source_, recipe.centering));
    };
    double sum = bytes_of(vectors_);
    for (const Recipe& array : arrays_) sum += bytes_of(array);
    return sum;
  }

  VectorField in_memory() const {
    ScaledFloats floats = gather_vectors(source_, vectors_);
    if (source_.is_staggered && !source_.mesh) {
      close_faces(source_, options_.mask, floats.values.span());
    } else {
      // A face with no flow is closed already.
      const bool is_needless = source_.is_staggered && lower_case(options_.mask) == "zero";
      apply_masks(source_, is_needless ? "" : options_.mask, vectors_.centering,
                  floats.values.span());
    }
    VectorField field = FieldAccess::make(source_, vectors_.centering, std::move(floats));
    warn_of_huge_values(source_, FieldAccess::data(field), vectors_.scale);
    return with_arrays(std::move(field), [&](const Recipe& recipe, FieldArray& array) {
      array.values = gather_array(source_, recipe);
    });
  }

  /// Throws ReadOnlyWhole.
  VectorField in_file(std::size_t cache) const {
    RegionMasks masks(source_, options_.mask, vectors_.centering, cache);
    const std::vector<Message> notes = masks.notes();
    auto reader = std::make_shared<FileRegions>(source_, vectors_, cache, std::move(masks));
    VectorField field =
        with_arrays(FieldAccess::make(source_, vectors_.centering, std::move(reader)),
                    [&](const Recipe& recipe, FieldArray& array) {
                      array.reader = std::make_shared<FileRegions>(source_, recipe, cache);
                    });
    for (const Message& message : notes) source_.say(message);
    return field;
  }

 private:
  template <class Fill>
  VectorField with_arrays(VectorField field, const Fill& fill) const {
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
      FieldArray array{options_.arrays[i], arrays_[i].width, arrays_[i].centering, {}};
      fill(arrays_[i], array);
      field = FieldAccess::with_array(std::move(field), std::move(array));
    }
    return field;
  }

  FieldSource& source_;
  const ReadOptions& options_;
  Recipe vectors_;
  std::vector<Recipe> arrays_;
};

}  // namespace

VectorField load_field(const std::filesystem::path& path, FieldSource& source,
                       const std::vector<std::size_t>& chosen, const ReadOptions& options) {
  const FieldLoader loader(source, chosen, options);
  const double bytes = loader.bytes();
  // Asking the host takes longer than reading a small field.
  const std::size_t spare = bytes > mebibyte ? free_host_memory() : SIZE_MAX;
  const std::size_t limit = std::min(options.memory_limit.value_or(spare / 2), spare);
  if (bytes <= static_cast<double>(limit)) return loader.in_memory();

  std::string obstacle = "must be read whole, since it is on a mesh";
  if (!source.mesh) {
    try {
      VectorField field = loader.in_file(std::clamp(limit / 8, 16 * mebibyte, 512 * mebibyte));
      source.say(note(
          "field_in_file",
          "the field takes {} and stays in its file; only the blocks that lines reach are read",
          in_bytes(bytes)));
      return field;
    } catch (const ReadOnlyWhole& reason) {
      obstacle = fmt::format(
          "must be read whole, since {}; uncompressed binary data in {} can be read block by block",
          reason.what(), format_names(FormatUse::field_by_blocks));
    }
  }
  if (bytes > static_cast<double>(spare)) {
    // The source first refuses a size that only a damaged header declares.
    source.read(chosen.front(), [&](std::size_t, std::span<const double>) {
      throw SystemError(
          failure("out_of_memory", "{}: the field takes {} and the host has {} free, but it {}",
                  path.string(), in_bytes(bytes), in_bytes(static_cast<double>(spare)), obstacle));
    });
  }
  source.say(note("field_read_whole", "the field takes {} and cannot stay in its file: it {}",
                  in_bytes(bytes), obstacle));
  return loader.in_memory();
}

}  // namespace clabi::detail
