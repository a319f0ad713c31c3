// The part of BatchTracer that joins a traced batch's chunks into lines, and makes its attributes.

#include <algorithm>

#include "support/arithmetic.hpp"
#include "trace/rounds/batch_tracer.hpp"
#include "trace/series/pathline_rounds.hpp"

namespace clabi::detail {

void BatchTracer::pack_part(const Job& job, std::uint32_t part,
                            const Buffer<std::uint64_t>& offsets,
                            const Buffer<LineSummary>& summaries, const Buffer<float>& packed) {
  if (batch_.endsOnly != 0) {
    const std::uint32_t is_measures = job.variant.measured && part == 1 ? 1 : 0;
    helpers().pack_tips(queue_, schedule_.helper_range(batch_.seedCount), batch_, part, is_measures,
                        tips_, ends_, offsets, packed);
  }
  for (auto [round, points, chunks] : store_.rounds()) {
    round.pointBase += part * round.partFloats;
    const std::size_t tiles =
        divide_up(round.lineCount, Schedule::tile) * (round.capacity / Schedule::tile);
    const std::size_t items =
        schedule_.lanes > 1 ? round.lineCount : tiles * schedule_.helper_group;
    helpers().pack_chunks(queue_, schedule_.helper_range(items), round, points, chunks, offsets,
                          summaries, packed);
  }
}

void BatchTracer::fill(const Job& job, const WantedAttribute& wanted, std::size_t count,
                       const Buffer<float>& out) {
  if (!wanted.is_measure()) {
    const Buffer<float>& marks = packed_parts_[job.variant.measured ? 1 : 0];
    return geometry_->fill(programs_, job.periods, {wanted, count, marks, out},
                           [&] { heed_cancel(job.is_cancelled); });
  }
  const bool is_time = wanted.quantity == Quantity::time;
  const double unit =
      is_time && job.variant.unsteady
          ? time_unit_of(job.timetable)
          : world_unit_of(is_time ? Quantity::time : Quantity::arc_length, geometry_->facts());
  helpers().convert_measure(queue_, schedule_.helper_range(count), count, is_time ? 1U : 0U,
                            split_factor(unit), packed_parts_[0], out);
}

void BatchTracer::pack(const Job& job, std::size_t count, const Buffer<std::uint64_t>& offsets,
                       const Buffer<LineSummary>& summaries, const Buffer<float>& packed,
                       std::span<const Buffer<float>> attributes) {
  if (count == 0) return;
  if (logged_.bytes() > 0) return upload_logged(job, count, offsets, summaries, packed, attributes);
  pack_part(job, 0, offsets, summaries, packed);
  for (std::uint32_t part = 1; part < batch_.parts && !attributes.empty(); ++part) {
    make_room(packed_parts_[part - 1], device_, 3 * count);
    pack_part(job, part, offsets, summaries, packed_parts_[part - 1]);
  }
  for (std::size_t i = 0; i < attributes.size(); ++i)
    fill(job, job.attributes[i], count, attributes[i]);
}

void BatchTracer::upload_logged(const Job& job, std::size_t count,
                                const Buffer<std::uint64_t>& offsets,
                                const Buffer<LineSummary>& summaries, const Buffer<float>& packed,
                                std::span<const Buffer<float>> attributes) {
  std::vector<std::uint64_t> starts(batch_.seedCount + 1);
  std::vector<LineSummary> lines(batch_.seedCount);
  queue_.read(offsets, std::span(starts));
  queue_.read(summaries, std::span(lines));
  for (std::size_t column = 0; column <= attributes.size(); ++column) {
    HostArray<float> values(count * (column == 0 ? 3 : job.attributes[column - 1].components));
    logged_.pack(column, starts, lines, values.span());
    queue_.write(column == 0 ? packed : attributes[column - 1], values.span());
  }
}

void BatchTracer::pack_on_host(const Job& job, std::span<const std::uint64_t> offsets,
                               std::span<const LineSummary> summaries, std::span<LocalPoint> packed,
                               std::span<const std::span<float>> attributes) {
  if (!job.variant.unsteady) return pack_spilled(job, offsets, summaries, packed, attributes);
  logged_.pack(0, offsets, summaries, {packed.data()->data(), 3 * packed.size()});
  for (std::size_t i = 0; i < attributes.size(); ++i)
    logged_.pack(1 + i, offsets, summaries, attributes[i]);
}

void BatchTracer::pack_spilled(const Job& job, std::span<const std::uint64_t> offsets,
                               std::span<const LineSummary> summaries, std::span<LocalPoint> packed,
                               std::span<const std::span<float>> attributes) {
  spilled_.take(queue_, store_);
  spilled_.pack(0, offsets, summaries, packed);
  if (attributes.empty()) return;
  std::vector<HostArray<LocalPoint>> parts;
  for (std::size_t part = 1; part < batch_.parts; ++part)
    spilled_.pack(part, offsets, summaries, parts.emplace_back(packed.size()).span());

  // The parts go back to the device for the attributes, as many at a time as it has room for.
  const std::size_t window = most_point_bytes(job) / (2 * sizeof(LocalPoint)) + 1;
  Buffer<float> values;
  for (std::size_t first = 0; first < packed.size(); first += window) {
    const std::size_t count = std::min(window, packed.size() - first);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      make_room(packed_parts_[i], device_, 3 * count);
      queue_.write(packed_parts_[i],
                   std::span<const float>(parts[i].span()[first].data(), 3 * count));
    }
    for (std::size_t i = 0; i < attributes.size(); ++i) {
      const std::size_t width = job.attributes[i].components;
      make_room(values, device_, width * count);
      fill(job, job.attributes[i], count, values);
      queue_.read(values, attributes[i].subspan(width * first, width * count));
    }
  }
}

}  // namespace clabi::detail
