#include "trace/lattice/device_array.hpp"

#include <algorithm>
#include <future>

#include "trace/rounds/pinning.hpp"

namespace clabi::detail {
namespace {

/// Puts `box`, a run of whole rows in each of its layers, densely into `to`.
void gather_box(const HostValues& values, const Region& box, float* to) {
  for_each_piece(box, [&](const Region& piece) {
    const std::size_t row =
        piece.first[1] - box.first[1] + box.count[1] * (piece.first[2] - box.first[2]);
    values.copy(piece, to + values.stored_width * box.count[0] * row, box.count);
  });
}

}  // namespace

bool DeviceArray::fits(const HostValues& values, const DeviceInfo& device, std::size_t bytes) {
  // The kernels count an array's values in 31 bits.
  return !values.is_in_file && values.size() <= INT32_MAX &&
         values.stored_bytes() <= std::min(bytes, device.max_allocation - sizeof(float));
}

DeviceArray::DeviceArray(Queue queue, HostValues values, std::size_t whole_bytes,
                         std::size_t block_bytes)
    : queue_(std::move(queue)), values_(std::move(values)), block_bytes_(block_bytes) {
  const Device& device = queue_.device();
  if (!fits(values_, device.info(), whole_bytes)) return;
  if (device.info().type != DeviceType::cpu || values_.stored_width != values_.components ||
      values_.store) {
    upload();
  } else if (!values_.in_place.empty()) {
    whole_ = Buffer<const float>::over(device, values_.in_place);
  } else {
    // A CPU loads one float past the last vector.
    copy_.resize(values_.size() * values_.components + 1);
    copy_.span().back() = 0;
    gather_box(values_, {{}, values_.shape}, copy_.span().data());
    whole_ = Buffer<float>::over(device, copy_.span());
  }
}

void DeviceArray::upload() {
  const std::size_t width = values_.stored_width;
  const Buffer<float> whole(queue_.device(), width * values_.size() + 1);
  whole_ = whole;
  if (values_.store && values_.store(queue_.device(), whole)) return;
  const Pieces boxes({{}, values_.shape}, 64 * cached_values);
  // One box is gathered while the last is on its way.
  std::array<HostArray<float>, 2> staged;
  std::future<void> sent;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Region box = boxes[i];
    HostArray<float>& own = staged[i % 2];
    own.resize(width * box.size());
    gather_box(values_, box, own.span().data());
    // Pinning costs more than one transfer saves.
    if (i + 4 < boxes.size()) pin(own.pages(), own.size() * sizeof(float), queue_.device());
    if (sent.valid()) sent.get();
    const std::launch policy =
        i + 1 < boxes.size() ? std::launch::async | std::launch::deferred : std::launch::deferred;
    sent = std::async(policy, [&, box, floats = own.span()] { send(whole, box, floats); });
  }
  sent.get();
}

void DeviceArray::send(const Buffer<float>& to, const Region& box,
                       std::span<const float> floats) const {
  const auto [nx, ny, nz] = values_.shape;
  const std::size_t runs = box.count[1] == ny ? 1 : box.count[2];
  const std::size_t size = floats.size() / runs;
  for (std::size_t run = 0; run < runs; ++run) {
    queue_.write(to, floats.subspan(run * size, size),
                 values_.stored_width * nx * (box.first[1] + ny * (box.first[2] + run)));
  }
}

BlockCache& DeviceArray::blocks(const CellRuns& runs) {
  if (!blocks_ || blocks_->layout().runs != runs) {
    queue_.finish();
    blocks_.emplace(queue_, values_, runs, block_bytes_);
  }
  return *blocks_;
}

Buffer<const float> DeviceArray::buffer() const {
  return blocks_ ? Buffer<const float>(blocks_->pool()) : whole_;
}

}  // namespace clabi::detail
