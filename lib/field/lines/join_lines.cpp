#include "field/lines/join_lines.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace clabi::detail {

std::size_t bytes_of(const Streamlines& batch) {
  std::size_t bytes =
      batch.points().size_bytes() + batch.offsets().size_bytes() + batch.summaries().size_bytes();
  for (const Attribute& attribute : batch.attributes()) bytes += attribute.values.size_bytes();
  return bytes;
}

LineJoiner::LineJoiner(Streamlines old)
    : lines_(std::move(old)), data_(&FieldAccess::recycle(lines_)) {}

void LineJoiner::write(const Streamlines& batch) {
  if (batch.size() == 0 && lines_.size() > 0) return;
  const auto append = [](auto& array, auto values) {
    const auto room = array.extend(values.size());
    // One thread would copy more slowly than a GPU traces.
    parallel_for(values.size(), 1U << 20U, [&](std::size_t begin, std::size_t end) {
      std::ranges::copy(values.subspan(begin, end - begin), room.subspan(begin).begin());
    });
  };
  const std::uint64_t before = data_->points.size();
  std::ranges::transform(batch.offsets().subspan(1), data_->offsets.extend(batch.size()).begin(),
                         [before](std::uint64_t offset) { return before + offset; });
  append(data_->points, batch.points());
  append(data_->summaries, batch.summaries());
  data_->to_world = batch.to_world();
  const std::vector<Attribute> attributes = batch.attributes();
  data_->attributes.resize(attributes.size());
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    data_->attributes[i].name = attributes[i].name;
    data_->attributes[i].components = attributes[i].components;
    append(data_->attributes[i].values, attributes[i].values);
  }
}

}  // namespace clabi::detail
