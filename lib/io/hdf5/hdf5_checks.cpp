#include "io/hdf5/hdf5_checks.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "io/hdf5/hdf5_library.hpp"
#include "io/hdf5/hdf5_messages.hpp"
#include "support/arithmetic.hpp"

namespace clabi::detail {
namespace {

enum class MessageType {
  dataspace = 0x1,
  link_info = 0x2,
  datatype = 0x3,
  old_fill_value = 0x4,
  fill_value = 0x5,
  link = 0x6,
  external_files = 0x7,
  layout = 0x8,
  filters = 0xb,
  attribute = 0xc,
  continuation = 0x10,
  symbol_table = 0x11
};

/// Walks a version 1 B-tree, the index of a group's names or of a dataset's chunks.
struct TreeWalk {
  void from(std::uint64_t address, std::optional<std::uint64_t> expected_level = {}) {
    Hdf5Fields head = file.at(address, 8, what);
    head.require(head.bytes(4) == "TREE" && seen.insert(address).second);
    head.skip(1);
    const std::uint64_t level = head.number(1);
    const std::uint64_t children = head.number(2);
    head.require(level == expected_level.value_or(level) && children <= most_children &&
                 (children > 0 || level == 0));
    const std::size_t width = file.address_width;
    Hdf5Fields node =
        file.at(address + 8 + 2 * width, children * (key_size + width) + key_size, what);
    for (std::uint64_t i = 0; i < children; ++i) {
      Hdf5Fields key = node.part(key_size);
      const std::uint64_t child = node.number(width);
      visit(key, level == 0 ? std::optional(child) : std::nullopt);
      if (level > 0) from(child, level - 1);
    }
    if (children > 0) visit(node, std::nullopt);
  }

  Hdf5Bytes& file;
  std::string what;
  std::size_t key_size;
  std::uint64_t most_children;
  /// Is given every key, and with a leaf's key the address that it stands for.
  std::function<void(Hdf5Fields& key, std::optional<std::uint64_t> address)> visit;
  std::set<std::uint64_t> seen{};
};

/// Checks a local heap, and returns the offset before which each text in it has an end.
std::uint64_t check_local_heap(Hdf5Bytes& file, std::uint64_t address, const std::string& what) {
  const std::size_t width = file.length_width;
  Hdf5Fields head = file.at(address, 8 + 2 * width + file.address_width, what);
  head.require(head.bytes(8).starts_with("HEAP"));
  const std::uint64_t size = head.number(width);
  std::uint64_t free_block = head.number(width);
  const std::uint64_t start = head.number(file.address_width);
  // The list of free blocks ends with the offset 1, and must not loop.
  for (std::set<std::uint64_t> seen; free_block != 1;) {
    head.require(free_block < size && size - free_block >= 2 * width &&
                 seen.insert(free_block).second);
    free_block = file.at(start + free_block, width, what).number(width);
  }
  return file.at(start, size, what).bytes(size).rfind('\0') + 1;
}

void check_symbol_table(Hdf5Bytes& file, Hdf5Fields& message, const std::string& what) {
  const std::uint64_t tree = message.number(file.address_width);
  const std::uint64_t texts_end = check_local_heap(file, message.number(file.address_width), what);
  const auto check_node = [&](Hdf5Fields& key, std::optional<std::uint64_t> address) {
    key.require(key.number(file.length_width) < texts_end);
    if (!address) return;
    Hdf5Fields head = file.at(*address, 8, what);
    head.require(head.bytes(6).starts_with("SNOD"));
    const std::uint64_t count = head.number(2);
    head.require(count <= file.most_symbols);
    Hdf5Fields entries =
        file.at(*address + 8, count * (file.length_width + file.address_width + 24), what);
    while (entries.left() > 0) {
      entries.require(entries.number(file.length_width) < texts_end);
      entries.skip(file.address_width);
      const bool is_soft_link = entries.number(4) == 2;
      entries.skip(4);
      entries.require(entries.number(4) < texts_end || !is_soft_link);
      entries.skip(12);
    }
  };
  TreeWalk{file, what, file.length_width, file.most_group_children, check_node}.from(tree);
}

/// Constructing one checks an object header.
class ObjectHeader {
 public:
  /// `depth` counts the headers that led here through shared datatypes.
  ObjectHeader(Hdf5Bytes& file, std::uint64_t address, std::string what, int depth = 0)
      : file_(file), what_(std::move(what)), depth_(depth) {
    Hdf5Fields head = file.at(address, std::min<std::uint64_t>(file.room_at(address), 40), what_);
    const std::size_t head_size = head.left();
    const std::string_view start = head.bytes(4);
    has_checksum_ = start == "OHDR";
    head.require((has_checksum_ || start[0] == 1) && depth < 4);
    std::uint64_t size = 0;
    if (has_checksum_) {
      head.skip(1);
      const std::uint64_t flags = head.number(1);
      // The object's times and the limits on its attributes are optional.
      head.skip(((flags & 0x20U) != 0 ? 16U : 0U) + ((flags & 0x10U) != 0 ? 4U : 0U));
      size = head.number(std::size_t{1} << (flags & 3U));
      padding_ = (flags & 4U) != 0 ? 2 : 0;
    } else {
      head.skip(4);
      size = head.number(4);
      head.skip(4);
    }
    blocks_.emplace_back(address + head_size - head.left(), size);
    for (std::set<std::uint64_t> seen; seen.size() < blocks_.size();) {
      const auto [block, block_size] = blocks_[seen.size()];
      head.require(seen.insert(block).second);
      check_block(file.at(block, block_size, what_));
    }
    head.require(is_consistent());
  }

  std::optional<Hdf5Space> space;
  std::optional<std::uint64_t> value_size;
  Hdf5Layout layout;
  std::vector<Hdf5Filter> filters;
  std::vector<std::string> attribute_names;
  bool has_shared_attributes = false;

 private:
  void check_block(Hdf5Fields block) {
    const std::size_t type_width = has_checksum_ ? 1 : 2;
    while (block.left() >= type_width + 3 + padding_) {
      const auto type = static_cast<MessageType>(block.number(type_width));
      const std::uint64_t size = block.number(2);
      const bool is_shared = (block.number(1) & 2U) != 0;
      block.skip(padding_);
      Hdf5Fields message = block.part(size);
      if (type == MessageType::datatype && is_shared) {
        value_size = shared_type_size(message);
      } else if (is_shared) {
        message.require(is_in_shared_heap(message));
        has_shared_attributes = has_shared_attributes || type == MessageType::attribute;
      } else {
        check_message(type, message);
      }
    }
    block.require(has_checksum_ || block.left() == 0);
  }

  void check_message(MessageType type, Hdf5Fields& message) {
    switch (type) {
      case MessageType::dataspace: space = check_dataspace(message, file_); break;
      case MessageType::datatype: value_size = check_datatype(message, file_); break;
      case MessageType::old_fill_value:
      case MessageType::fill_value:
        fill_sizes_.push_back(check_fill_value(message, type == MessageType::old_fill_value));
        break;
      case MessageType::layout: layout = check_layout(message, file_); break;
      case MessageType::filters: filters = check_filters(message); break;
      case MessageType::external_files: check_external_files(message); break;
      case MessageType::link_info: check_link_info(message, file_); break;
      case MessageType::symbol_table: check_symbol_table(file_, message, what_); break;
      case MessageType::link: return check_link(message, file_);
      case MessageType::attribute: return check_attribute(message);
      case MessageType::continuation: return add_block(message);
      default: return;
    }
    // The library would read the first of two, and the checks above keep the last.
    message.require(types_.insert(type).second);
  }

  void add_block(Hdf5Fields& message) {
    const std::uint64_t address = message.number(file_.address_width);
    const std::uint64_t size = message.number(file_.length_width);
    message.require(size >= 8);
    // A newer block has a signature before its messages and a checksum after them.
    const std::uint64_t margin = has_checksum_ ? 4 : 0;
    blocks_.emplace_back(address + margin, size - 2 * margin);
  }

  /// The heap of shared messages has checksums, so what it holds needs no check.
  static bool is_in_shared_heap(Hdf5Fields message) {
    return message.number(1) == 3 && message.number(1) == 1;
  }

  std::optional<std::uint64_t> shared_type_size(Hdf5Fields& message) {
    if (is_in_shared_heap(message)) return std::nullopt;
    const std::uint64_t version = message.number(1);
    message.skip(version == 1 ? 7 + file_.length_width : 1);
    return ObjectHeader(file_, message.number(file_.address_width), what_, depth_ + 1).value_size;
  }

  void check_attribute(Hdf5Fields& message) {
    const std::uint64_t version = message.number(1);
    message.require(version >= 1 && version <= 3);
    const std::uint64_t flags = message.number(1);
    const std::uint64_t shared = version == 1 ? 0 : flags;
    const std::array sizes{message.number(2), message.number(2), message.number(2)};
    if (version == 3) message.skip(1);
    const auto part = [&](std::size_t i) {
      return message.part(round_up(sizes[i], version == 1 ? 8 : 1));
    };
    attribute_names.emplace_back(part(0).text(1));
    if (has_checksum_) return;
    Hdf5Fields type = part(1);
    Hdf5Fields extent = part(2);
    const auto size = (shared & 1U) != 0 ? shared_type_size(type) : check_datatype(type, file_);
    if ((shared & 2U) != 0) return extent.require(is_in_shared_heap(extent));
    const std::optional<Hdf5Space> values = check_dataspace(extent, file_);
    if (size && values) message.skip(saturating_product(*size, values->count));
  }

  void check_external_files(Hdf5Fields& message) {
    message.skip(4);
    const std::uint64_t slots = message.number(2);
    const std::uint64_t used = message.number(2);
    message.require(slots > 0 && used <= slots);
    const std::uint64_t texts_end =
        check_local_heap(file_, message.number(file_.address_width), what_);
    for (std::uint64_t i = 0; i < used; ++i) {
      message.require(message.number(file_.length_width) < texts_end);
      message.skip(2 * file_.length_width);
    }
  }

  /// Whether a dataset's messages agree on its rank and on the size of its values.
  bool is_consistent() const {
    if (!space || !value_size) return true;
    const std::uint64_t size = *value_size;
    const std::uint64_t bytes = saturating_product(space->count, size);
    const std::vector<std::uint64_t>& chunk = layout.chunk;
    return layout.compact_size.value_or(bytes) == bytes &&
           (chunk.empty() || (chunk.size() == space->limits.size() + 1 && chunk.back() == size)) &&
           std::ranges::all_of(fill_sizes_, [&](std::uint64_t n) { return n == 0 || n == size; });
  }

  Hdf5Bytes& file_;
  std::string what_;
  int depth_;
  bool has_checksum_ = false;
  /// The bytes between a message's flags and its fields.
  std::size_t padding_ = 3;
  /// The address and the size of each run of messages.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> blocks_;
  std::set<MessageType> types_;
  std::vector<std::uint64_t> fill_sizes_;
};

std::string header_of(const std::string& name) {
  return "the header of " + (name.empty() ? "the root group" : quote(name));
}

/// Whether a filter that is told the size of a chunk or of a value is told the true one.
bool suits_chunk(const Hdf5Filter& filter, std::uint64_t bytes, std::uint64_t value_size) {
  const std::vector<std::uint64_t>& told = filter.parameters;
  if (filter.id == H5Z_FILTER_SHUFFLE) return told.size() == 1 && told[0] > 0;
  if (filter.id != H5Z_FILTER_NBIT && filter.id != H5Z_FILTER_SCALEOFFSET) return true;
  return told.size() >= 8 && told[2] == bytes / value_size && told[4] == value_size;
}

/// Whether a chunk of `bytes` can be stored in `size`. `skipped` has a bit for each filter.
bool suits_filters(const std::vector<Hdf5Filter>& filters, std::uint64_t skipped,
                   std::uint64_t bytes, std::uint64_t size) {
  bool is_packed = false;
  std::uint64_t checksums = 0;
  for (std::size_t i = 0; i < filters.size(); ++i) {
    if ((skipped >> i & 1U) != 0 || filters[i].id == H5Z_FILTER_SHUFFLE) continue;
    if (filters[i].id == H5Z_FILTER_FLETCHER32) checksums += 4;
    is_packed = is_packed || filters[i].id != H5Z_FILTER_FLETCHER32;
  }
  return size > checksums && (is_packed || size - checksums == bytes);
}

}  // namespace

std::vector<std::string> check_hdf5_object(Hdf5Bytes& file, std::uint64_t address,
                                           const std::string& name) {
  ObjectHeader header(file, address, header_of(name));
  if (header.has_shared_attributes) return {};
  return std::move(header.attribute_names);
}

void check_hdf5_chunks(Hdf5Bytes& file, std::uint64_t address, const std::string& name) {
  const ObjectHeader header(file, address, header_of(name));
  const std::vector<std::uint64_t>& chunk = header.layout.chunk;
  if (!header.layout.tree) return;
  std::uint64_t bytes = 1;
  for (const std::uint64_t length : chunk) bytes = saturating_product(bytes, length);
  for (const Hdf5Filter& filter : header.filters)
    Hdf5Fields({}, header_of(name)).require(suits_chunk(filter, bytes, chunk.back()));
  std::vector<std::uint64_t> previous;
  const auto check_chunk = [&](Hdf5Fields& key, std::optional<std::uint64_t> start) {
    const std::uint64_t size = key.number(4);
    const std::uint64_t skipped = key.number(4);
    std::vector<std::uint64_t> corner;
    for (const std::uint64_t length : chunk) {
      corner.push_back(key.number(8));
      key.require(corner.back() % length == 0);
    }
    if (!start) return;
    key.require(previous < corner && size <= file.room_at(*start) &&
                suits_filters(header.filters, skipped, bytes, size));
    // A chunk that lay outside its dataset would leave a gap, which reads as the fill value.
    if (header.space)
      key.require(std::equal(header.space->limits.begin(), header.space->limits.end(),
                             corner.begin(), corner.end() - 1, std::greater()));
    previous = std::move(corner);
  };
  TreeWalk{file, "the index of the chunks of " + quote(name), 8 + 8 * chunk.size(),
           file.most_chunk_children, check_chunk}
      .from(*header.layout.tree);
}

}  // namespace clabi::detail
