#include "io/hdf5/hdf5_messages.hpp"

#include <bit>

#include "io/variables/variables.hpp"
#include "support/arithmetic.hpp"

namespace clabi::detail {
namespace {

/// The classes of datatype, in the order of their numbers in a file.
enum class TypeClass {
  integer,
  floating,
  time,
  string,
  bit_field,
  opaque,
  compound,
  reference,
  enumeration,
  variable_length,
  array
};

/// The start of every datatype message.
struct TypeHead {
  std::uint64_t version;
  std::uint64_t flags;
  std::uint64_t size;

  std::uint64_t members() const { return flags & 0xffffU; }
  std::size_t name_padding() const { return version < 3 ? 8 : 1; }
};

std::uint64_t inner_size(Hdf5Fields& message, const Hdf5Bytes& file, int depth) {
  const std::optional<std::uint64_t> size = check_datatype(message, file, depth + 1);
  message.require(size.has_value());
  return size.value_or(0);
}

/// Takes `stored` lengths, and multiplies the first `rank` of them.
std::uint64_t take_product(Hdf5Fields& message, std::uint64_t rank, std::uint64_t stored) {
  message.require(rank <= stored && rank <= greatest_rank);
  std::uint64_t product = 1;
  for (std::uint64_t d = 0; d < stored; ++d) {
    const std::uint64_t length = message.number(4);
    if (d < rank) product = saturating_product(product, length);
  }
  return product;
}

void check_compound(Hdf5Fields& message, const Hdf5Bytes& file, const TypeHead& type, int depth) {
  const std::size_t offset_width =
      type.version < 3 ? 4 : divide_up(64 - static_cast<unsigned>(std::countl_zero(type.size)), 8);
  for (std::uint64_t left = type.members(); left > 0; --left) {
    message.text(type.name_padding());
    const std::uint64_t offset = message.number(offset_width);
    std::uint64_t count = 1;
    if (type.version == 1) {
      const std::uint64_t rank = message.number(1);
      message.skip(11);
      count = take_product(message, rank, 4);
    }
    const std::uint64_t size = saturating_product(count, inner_size(message, file, depth));
    message.require(offset <= type.size && size <= type.size - offset);
  }
}

void check_array(Hdf5Fields& message, const Hdf5Bytes& file, const TypeHead& type, int depth) {
  const std::uint64_t rank = message.number(1);
  if (type.version < 3) message.skip(3);
  const std::uint64_t count = take_product(message, rank, rank);
  if (type.version < 3) message.skip(4 * rank);
  message.require(saturating_product(count, inner_size(message, file, depth)) == type.size);
}

}  // namespace

std::optional<Hdf5Space> check_dataspace(Hdf5Fields& message, const Hdf5Bytes& file) {
  const std::uint64_t version = message.number(1);
  if (version != 1 && version != 2) return std::nullopt;
  const std::uint64_t rank = message.number(1);
  const bool has_limits = (message.number(1) & 1U) != 0;
  // Version 2 says whether the space is a scalar (0), an array (1) or empty (2).
  const std::uint64_t kind = message.number(version == 1 ? 5 : 1);
  message.require(rank <= greatest_rank &&
                  (version == 1 || (kind <= 2 && (kind == 1) == (rank > 0))));
  Hdf5Space space{version == 2 && kind == 2 ? 0U : 1U, std::vector<std::uint64_t>(rank)};
  for (std::uint64_t& limit : space.limits) {
    limit = message.number(file.length_width);
    space.count = saturating_product(space.count, limit);
  }
  for (std::uint64_t& limit : space.limits) {
    if (has_limits) limit = message.number(file.length_width);
  }
  return space;
}

std::optional<std::uint64_t> check_datatype(Hdf5Fields& message, const Hdf5Bytes& file, int depth) {
  const std::uint64_t first = message.number(1);
  const TypeHead type{first >> 4U, message.number(3), message.number(4)};
  message.require(type.size > 0 && depth < 32);
  switch (const auto kind = static_cast<TypeClass>(first & 0xfU); kind) {
    case TypeClass::integer:
    case TypeClass::floating:
    case TypeClass::bit_field: {
      const std::uint64_t offset = message.number(2);
      message.require(offset + message.number(2) <= 8 * type.size);
      if (kind == TypeClass::floating) message.skip(8);
      break;
    }
    case TypeClass::time: message.skip(2); break;
    case TypeClass::string:
    case TypeClass::reference: break;
    case TypeClass::opaque: message.skip(type.flags & 0xffU); break;
    case TypeClass::compound: check_compound(message, file, type, depth); break;
    case TypeClass::enumeration:
      message.require(inner_size(message, file, depth) == type.size);
      for (std::uint64_t left = type.members(); left > 0; --left) message.text(type.name_padding());
      message.skip(type.members() * type.size);
      break;
    case TypeClass::variable_length:
      // A value is a length and a place in the global heap, and is a sequence (0) or a string (1).
      message.require((type.flags & 0xfU) <= 1 && type.size == 8 + file.address_width);
      inner_size(message, file, depth);
      break;
    case TypeClass::array: check_array(message, file, type, depth); break;
    default: return std::nullopt;
  }
  return type.size;
}

std::uint64_t check_fill_value(Hdf5Fields& message, bool is_old_form) {
  if (!is_old_form) {
    const std::uint64_t version = message.number(1);
    if (version < 3) message.skip(2);
    const std::uint64_t flags = message.number(1);
    if (version > 3 || (version < 3 ? flags : flags & 0x20U) == 0) return 0;
  }
  const std::uint64_t size = message.number(4);
  // Old libraries wrote -1 for no value.
  return size == UINT32_MAX && !is_old_form ? 0 : message.bytes(size).size();
}

Hdf5Layout check_layout(Hdf5Fields& message, const Hdf5Bytes& file) {
  const std::uint64_t version = message.number(1);
  if (version < 1 || version > 4) return {};
  std::uint64_t rank = version < 3 ? message.number(1) : 0;
  const std::uint64_t kind = message.number(1);
  const bool is_compact = kind == 0;
  const bool is_chunked = kind == 2;
  if (version < 3) message.skip(5);
  Hdf5Layout layout;
  std::size_t width = 4;
  if (is_chunked && version == 4) {
    message.skip(1);
    rank = message.number(1);
    width = message.number(1);
  } else if (!is_compact) {
    if (is_chunked && version == 3) rank = message.number(1);
    const std::uint64_t address = message.number(file.address_width);
    if (is_chunked && !file.is_null(address)) layout.tree = address;
  }
  message.require(!is_chunked || rank > 0);
  for (; rank > 0; --rank) {
    const std::uint64_t length = message.number(width);
    message.require(!is_chunked || length > 0);
    if (is_chunked) layout.chunk.push_back(length);
  }
  if (is_compact) layout.compact_size = message.bytes(message.number(version < 3 ? 4 : 2)).size();
  return layout;
}

std::vector<Hdf5Filter> check_filters(Hdf5Fields& message) {
  const std::uint64_t version = message.number(1);
  if (version != 1 && version != 2) return {};
  std::vector<Hdf5Filter> filters(message.number(1));
  message.require(filters.size() <= 32);
  if (version == 1) message.skip(6);
  for (Hdf5Filter& filter : filters) {
    filter.id = message.number(2);
    const std::uint64_t name_size = version == 1 || filter.id >= 256 ? message.number(2) : 0;
    message.skip(2);
    filter.parameters.resize(message.number(2));
    if (name_size > 0) message.part(name_size).text(1);
    for (std::uint64_t& parameter : filter.parameters) parameter = message.number(4);
    if (version == 1) message.skip(4 * (filter.parameters.size() % 2));
  }
  return filters;
}

void check_link(Hdf5Fields& message, const Hdf5Bytes& file) {
  // The library crashes while listing a group if it cannot parse a link, so all is checked here.
  const std::uint64_t version = message.number(1);
  const std::uint64_t flags = message.number(1);
  const std::uint64_t type = (flags & 8U) != 0 ? message.number(1) : 0;
  // The order of creation and the character set are optional.
  if ((flags & 4U) != 0) message.skip(8);
  const std::uint64_t character_set = (flags & 0x10U) != 0 ? message.number(1) : 0;
  const std::string_view name = message.bytes(message.number(std::size_t{1} << (flags & 3U)));
  // A link is hard (0), soft (1), or of a type from 64 up, as links to other files are.
  const std::string_view target = message.bytes(type == 0 ? file.address_width : message.number(2));
  message.require(version == 1 && flags < 0x20 && character_set <= 1 && (type <= 1 || type >= 64) &&
                  !name.empty() && (!target.empty() || type > 64));
}

void check_link_info(Hdf5Fields& message, const Hdf5Bytes& file) {
  if (message.number(1) != 0) return;
  if ((message.number(1) & 1U) != 0) message.skip(8);
  const bool has_heap = !file.is_null(message.number(file.address_width));
  const bool has_index = !file.is_null(message.number(file.address_width));
  message.require(has_heap == has_index);
}

}  // namespace clabi::detail
