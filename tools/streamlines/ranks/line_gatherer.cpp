#include "streamlines/ranks/line_gatherer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "field/storage.hpp"

namespace clabi::tools {
namespace {

struct LineHead {
  std::uint64_t seed;
  std::uint64_t point_count;
  LineSummary summary;
};

LineHead head_at(const char* place) {
  LineHead head{};
  std::memcpy(&head, place, sizeof head);
  return head;
}

/// Calls move(data, size) for parts whose size fits MPI's `int`.
template <class Move>
void move_in_parts(std::vector<char>& bytes, const Move& move) {
  constexpr std::size_t most = std::size_t{1} << 30U;
  for (std::size_t done = 0; done < bytes.size(); done += most)
    mpi::detail::check(
        move(bytes.data() + done, static_cast<int>(std::min(most, bytes.size() - done))));
}

}  // namespace

void LineGatherer::write(const Streamlines& lines, std::span<const std::uint64_t> seeds) {
  if (lines.size() == 0) return;
  const auto append = [&](auto values) {
    const auto* bytes = reinterpret_cast<const char*>(values.data());
    parcel_.insert(parcel_.end(), bytes, bytes + values.size_bytes());
  };
  to_world_ = lines.to_world();
  attributes_ = lines.attributes();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const LineHead head{seeds[i], lines.line(i).size(), lines.summaries()[i]};
    append(std::span(&head, 1));
    append(lines.line(i));
    for (const auto& [name, width, values] : attributes_)
      append(values.subspan(lines.offsets()[i] * width, head.point_count * width));
  }
}

Streamlines LineGatherer::gather(const World& world, std::uint64_t first, std::size_t count) {
  std::vector<std::vector<char>> parcels;
  parcels.push_back(std::exchange(parcel_, {}));
  const auto sizes = world.gather([&] { return std::to_string(parcels[0].size()); });
  bytes_gathered_ = 0;
  for (const std::string& size : sizes) bytes_gathered_ += std::stoull(size);
  world.together([&] {
    for (std::size_t rank = 1; world.rank() == 0 && rank < sizes.size(); ++rank)
      parcels.emplace_back(std::stoull(sizes[rank]));
  });

  if (world.rank() != 0) {
    move_in_parts(parcels[0], [&](const char* data, int size) {
      return MPI_Send(data, size, MPI_BYTE, 0, 0, world.handle());
    });
  }
  for (std::size_t rank = 1; rank < parcels.size(); ++rank) {
    move_in_parts(parcels[rank], [&](char* data, int size) {
      return MPI_Recv(data, size, MPI_BYTE, static_cast<int>(rank), 0, world.handle(),
                      MPI_STATUS_IGNORE);
    });
  }
  Streamlines lines;
  world.together([&] {
    if (world.rank() == 0) lines = in_order(parcels, first, count);
  });
  return lines;
}

Streamlines LineGatherer::in_order(const std::vector<std::vector<char>>& parcels,
                                   std::uint64_t first, std::size_t count) const {
  Streamlines lines;
  detail::LineData& data = detail::FieldAccess::recycle(lines);
  data.to_world = to_world_;
  std::size_t point_bytes = sizeof(LocalPoint);
  for (const Attribute& attribute : attributes_) {
    data.attributes.push_back({attribute.name, attribute.components, {}});
    point_bytes += attribute.components * sizeof(float);
  }

  std::vector<const char*> places(count);
  for (const std::vector<char>& parcel : parcels) {
    for (std::size_t done = 0; done < parcel.size();) {
      const LineHead head = head_at(&parcel[done]);
      places.at(head.seed - first) = &parcel[done];
      done += sizeof head + head.point_count * point_bytes;
    }
  }
  for (const char* place : places) {
    const LineHead head = head_at(place);
    place += sizeof head;
    const auto fill = [&](auto values) {
      std::copy_n(place, values.size_bytes(), reinterpret_cast<char*>(values.data()));
      place += values.size_bytes();
    };
    fill(data.points.extend(head.point_count));
    for (detail::AttributeData& attribute : data.attributes)
      fill(attribute.values.extend(head.point_count * attribute.components));
    data.offsets.extend(1)[0] = data.points.size();
    data.summaries.extend(1)[0] = head.summary;
  }
  return lines;
}

}  // namespace clabi::tools
