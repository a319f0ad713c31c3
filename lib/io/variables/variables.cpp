#include "io/variables/variables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/fields/selection.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Covers `slab` with boxes of at most this size, the last dimension running fastest.
template <class Visit>
void for_each_box(const Slab& slab, const Sizes& size, const Visit& visit) {
  Slab box = slab;
  for (bool more = true; more;) {
    for (std::size_t d = 0; d < size.size(); ++d) {
      box.count[d] = std::min(size[d], slab.start[d] + slab.count[d] - box.start[d]);
    }
    visit(box);
    more = false;
    for (std::size_t d = size.size(); !more && d-- > 0;) {
      box.start[d] += size[d];
      more = box.start[d] < slab.start[d] + slab.count[d];
      if (!more) box.start[d] = slab.start[d];
    }
  }
}

/// As many of the box `unit` as make a run that is worth a call and still fits the cache.
Sizes grown(Sizes unit, const Sizes& limit) {
  constexpr std::size_t target = std::size_t{1} << 17U;
  for (std::size_t d = 0; d < unit.size(); ++d) unit[d] = std::min(unit[d], limit[d]);
  for (std::size_t d = unit.size(); d-- > 0;) {
    unit[d] = std::min(limit[d], unit[d] * std::max<std::size_t>(target / product_of(unit), 1));
    if (unit[d] < limit[d]) break;
  }
  return unit;
}

Sizes moved_last(Sizes sizes, std::size_t dimension) {
  const auto place = sizes.begin() + static_cast<std::ptrdiff_t>(dimension);
  std::rotate(place, place + 1, sizes.end());
  return sizes;
}

void interleave(std::span<const double> from, std::size_t width, std::size_t inner,
                std::span<double> to) {
  for (std::size_t first = 0; first < from.size(); first += width * inner) {
    for (std::size_t c = 0; c < width; ++c) {
      for (std::size_t i = 0; i < inner; ++i)
        to[first + i * width + c] = from[first + c * inner + i];
    }
  }
}

}  // namespace

std::string VariableAttributes::text(std::string_view key) const {
  const auto found = find(key);
  if (found == end() || found->second.texts.empty()) return {};
  return std::string(trimmed(found->second.texts.front()));
}

std::vector<double> VariableAttributes::numbers(std::string_view key) const {
  const auto found = find(key);
  return found == end() ? std::vector<double>{} : found->second.numbers;
}

Sizes Variable::shape() const {
  Sizes sizes;
  for (const Dimension& dimension : dimensions) sizes.push_back(dimension.size);
  return sizes;
}

Slab all_of(const Variable& variable) {
  return {Sizes(variable.dimensions.size()), variable.shape()};
}

PlainVariable::PlainVariable(StoredNumbers first, const Sizes& shape)
    : numbers(std::move(first)), strides(shape.size(), numbers.type.size) {
  for (std::size_t d = shape.size(); d-- > 1;) strides[d - 1] = strides[d] * shape[d];
}

void VariableFile::read(const Variable& variable, const Slab& slab,
                        std::optional<std::size_t> components, const NumberSink& sink) {
  const std::size_t count = product_of(slab.count);
  if (count == 0) throw InputError(failure("no_values", "{} has no values", quote(variable.name)));
  const SlabReader reader = open(variable, count, 0);
  Sizes value(slab.count.size(), 1);
  Sizes chunk = variable.chunk.empty() ? value : variable.chunk;
  if (components) value[*components] = chunk[*components] = slab.count[*components];
  const Sizes shape = components ? moved_last(slab.count, *components) : slab.count;
  std::vector<double> numbers;
  std::vector<double> apart;
  const auto read_box = [&](Slab box) {
    numbers.resize(product_of(box.count));
    reader(box, numbers);
    for (std::size_t d = 0; d < shape.size(); ++d) box.start[d] -= slab.start[d];
    if (components && *components + 1 < shape.size()) {
      apart = numbers;
      interleave(apart, shape.back(), product_of(std::span(box.count).subspan(*components + 1)),
                 numbers);
      box = {moved_last(box.start, *components), moved_last(box.count, *components)};
    }
    std::span<const double> rest = numbers;
    for_each_run(shape, box, [&](std::size_t offset, std::size_t length) {
      sink(offset, rest.first(length));
      rest = rest.subspan(length);
    });
  };
  // Whole chunks are finished one after another, so that each is decompressed once.
  for_each_box(slab, grown(chunk, slab.count),
               [&](const Slab& tile) { for_each_box(tile, grown(value, tile.count), read_box); });
}

const Variable* VariableFile::find(std::string_view name) const {
  if (by_name_.empty()) {
    for (const Variable& variable : variables) by_name_.emplace(variable.name, &variable);
  }
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

const Variable* VariableFile::find_from(const Variable& user, std::string_view name) const {
  if (name.starts_with('/')) return find(name.substr(1));
  for (std::string group = group_of(user.name);; group = group_of(group)) {
    if (name.starts_with("../")) {
      name.remove_prefix(3);
    } else if (const Variable* found = find(group + std::string(name))) {
      return found;
    }
    if (group.empty()) return nullptr;
    group.pop_back();
  }
}

std::size_t index_or_first(const ReadOptions& options, const std::string& dimension,
                           std::size_t size, FieldSource& source) {
  const std::optional<std::size_t> index = selected_index(options, dimension, size);
  if (!index && size > 1) source.say(first_of_several(dimension, size));
  return index.value_or(0);
}

std::size_t product_of(std::span<const std::size_t> sizes) {
  constexpr std::size_t most = std::size_t{1} << 56U;
  std::size_t product = 1;
  for (const std::size_t size : sizes) {
    if (size > 0 && product > most / size) {
      throw InputError(failure("damaged_file",
                               "an array of {} values fits no memory; its header is damaged",
                               fmt::to_string(fmt::join(sizes, " x "))));
    }
    product *= size;
  }
  return product;
}

void for_each_run(const Sizes& shape, const Slab& slab,
                  const std::function<void(std::size_t, std::size_t)>& visit) {
  Sizes run(shape.size(), 1);
  for (std::size_t d = shape.size(); d-- > 0;) {
    run[d] = slab.count[d];
    if (run[d] < shape[d]) break;
  }
  const std::size_t length = product_of(run);
  for_each_box(slab, run, [&](const Slab& box) {
    std::size_t offset = 0;
    for (std::size_t d = 0; d < shape.size(); ++d) offset = offset * shape[d] + box.start[d];
    visit(offset, length);
  });
}

std::string unit_of(const Variable* variable) {
  if (variable == nullptr) return {};
  const std::string unit = variable->attributes.text("units");
  return unit.empty() ? variable->attributes.text("unit") : unit;
}

std::vector<std::string> padded_texts(std::string_view letters, std::size_t count) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view text =
        letters.substr(i * (letters.size() / count), letters.size() / count);
    texts.emplace_back(text.substr(0, text.find('\0')));
  }
  return texts;
}

std::string leaf_of(std::string_view name) { return std::string(name.substr(name.rfind('/') + 1)); }

std::string group_of(std::string_view name) {
  return std::string(name.substr(0, name.rfind('/') + 1));
}

}  // namespace clabi::detail
