#include "io/lines/backlog.hpp"

#include "field/lines/join_lines.hpp"

namespace clabi::detail {
namespace {

std::vector<LineRecord> records_of(const Streamlines& batch) {
  const auto offsets = batch.offsets();
  const auto summaries = batch.summaries();
  std::vector<LineRecord> records(summaries.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    constexpr std::uint64_t count_bits = (std::uint64_t{1} << 48U) - 1;
    records[i] = {(offsets[i + 1] - offsets[i]) & count_bits, summaries[i].forward,
                  summaries[i].backward};
  }
  return records;
}

}  // namespace

BinaryArray WaitingAttribute::array() {
  return {values.size() * sizeof(float), [this](const ByteWriter& writer) {
            values.drain([&](std::span<const float> run) { writer(std::as_bytes(run)); });
          }};
}

Backlog::Backlog(const OutputFile& file, Attributes first_attributes, std::size_t memory)
    : file_(file), memory_(memory) {
  for (const Attribute& attribute : first_attributes)
    attributes.push_back({attribute.name, attribute.components});
}

void Backlog::add(const Streamlines& batch, Attributes batch_attributes, bool with_points) {
  const bool is_first = lines.size() == 0;
  const auto records = std::make_shared<const std::vector<LineRecord>>(records_of(batch));
  const auto owner = std::make_shared<const Streamlines>(batch);
  lines.append(*records, records);
  if (with_points) points.append(batch.points(), owner);
  for (std::size_t i = 0; i < attributes.size(); ++i)
    attributes[i].values.append(batch_attributes[i].values, owner);
  point_count_ += batch.points().size();

  constexpr std::size_t bookkeeping = 1024;
  const bool is_shared = with_points || !attributes.empty();
  bytes_taken_ +=
      bookkeeping + records->size() * sizeof(LineRecord) + (is_shared ? bytes_of(batch) : 0);
  // The first batch is in memory anyway, and may be the only one.
  if (is_first || bytes_taken_ <= memory_) return;
  lines.spill(file_);
  points.spill(file_);
  for (WaitingAttribute& attribute : attributes) attribute.values.spill(file_);
}

}  // namespace clabi::detail
