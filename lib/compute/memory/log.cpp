#include "clabi/compute/log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "clabi/error.hpp"

namespace clabi {
namespace {

// The words of ClabiLog in cl/log.cl, and of each record in it.
enum Header : std::size_t { capacity, used, dropped, header_size };
enum Record : std::size_t { id_x, id_y, id_z, length_plus_one, record_header_size };

std::size_t word_count(std::size_t bytes) {
  constexpr std::size_t most = std::size_t{1} << 31U;
  if (bytes > most)
    throw InputError(fmt::format("a log of {} bytes passes the limit of {}", bytes, most));
  return header_size + bytes / 4;
}

Queue queue_of(const Buffer<std::uint32_t>& words) {
  return Queue::default_for(
      detail::Passing<Buffer<std::uint32_t>>::argument(words).memory->device());
}

}  // namespace

Log::Log(const Device& device, std::size_t bytes) : words_(device, word_count(bytes)) {
  clear(Queue::default_for(device));
}

void Log::clear(const Queue& queue) const {
  const auto room = static_cast<std::uint32_t>(words_.size() - header_size);
  queue.zero(words_);
  queue.write(words_, std::span(&room, 1), capacity);
}

LogContents Log::take() const {
  return words_.size() == 0 ? LogContents{} : take(queue_of(words_));
}

LogContents Log::take(const Queue& queue) const {
  if (words_.size() == 0) return {};
  std::array<std::uint32_t, header_size> header{};
  queue.read(words_, std::span(header));
  std::vector<std::uint32_t> words(
      std::min<std::size_t>(header[used], words_.size() - header_size));
  queue.read(words_, std::span(words), header_size);
  clear(queue);

  LogContents contents{.records = {}, .dropped = header[dropped]};
  // Where a record did not fit, the words are still zero.
  for (std::span<const std::uint32_t> rest = words; rest.size() >= record_header_size;) {
    const std::size_t length = rest[length_plus_one] - 1;
    const std::size_t size = record_header_size + (length + 3) / 4;
    if (rest[length_plus_one] == 0 || size > rest.size()) break;
    std::string text(length, ' ');
    for (std::size_t i = 0; i < length; ++i)
      text[i] = static_cast<char>(rest[record_header_size + i / 4] >> (i % 4 * 8));
    contents.records.push_back({{rest[id_x], rest[id_y], rest[id_z]}, std::move(text)});
    rest = rest.subspan(size);
  }
  std::ranges::stable_sort(contents.records, {}, [](const LogRecord& record) {
    return std::tuple(record.item[2], record.item[1], record.item[0]);
  });
  return contents;
}

}  // namespace clabi
