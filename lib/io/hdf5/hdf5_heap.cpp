#include "io/hdf5/hdf5_heap.hpp"

#include <algorithm>

#include "io/bytes/byte_stream.hpp"
#include "io/variables/variables.hpp"
#include "support/arithmetic.hpp"

namespace clabi::detail {
namespace {

constexpr const char* heap_id_tag = "clabi heap ID";

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;)
    value = value << 8U | static_cast<std::uint8_t>(bytes[i]);
  return value;
}

/// A conversion that leaves a value as the file has it: a length, and its place in the heap.
herr_t keep_heap_id(hid_t from, hid_t to, H5T_cdata_t* call, std::size_t, std::size_t, std::size_t,
                    void*, void*, hid_t) {
  if (call->command != H5T_CONV_INIT) return 0;
  char* tag = CLABI_H5(H5Tget_tag)(to);
  const bool is_ours = tag != nullptr && std::string_view(tag) == heap_id_tag;
  CLABI_H5(H5free_memory)(tag);
  return is_ours && CLABI_H5(H5Tget_size)(from) == CLABI_H5(H5Tget_size)(to) ? 0 : -1;
}

Hdf5Id heap_id_type(std::size_t size) {
  Hdf5Id type(CLABI_H5(H5Tcreate)(H5T_OPAQUE, size), "");
  checked(CLABI_H5(H5Tset_tag)(type, heap_id_tag), "");
  // Strings of variable length are lists to the library too.
  [[maybe_unused]] static const herr_t registered = [&] {
    const Hdf5Id list(CLABI_H5(H5Tvlen_create)(*CLABI_H5(H5T_NATIVE_UCHAR_g)), "");
    return checked(CLABI_H5(H5Tregister)(H5T_PERS_SOFT, heap_id_tag, list, type, keep_heap_id), "");
  }();
  return type;
}

}  // namespace

Hdf5Heap::Hdf5Heap(const std::string& path, hid_t file) : file_(path) {
  file_.set_binary();
  const Hdf5Id creation(CLABI_H5(H5Fget_create_plist)(file), "");
  checked(CLABI_H5(H5Pget_userblock)(creation, &base_), "");
  checked(CLABI_H5(H5Pget_sizes)(creation, &address_width_, &length_width_), "");
}

std::vector<std::string> Hdf5Heap::read(hid_t attribute, std::size_t count,
                                        const std::string& name) {
  const std::size_t size = 4 + address_width_ + 4;
  std::string ids(count * size, '\0');
  checked(CLABI_H5(H5Aread)(attribute, heap_id_type(size), ids.data()), name);
  std::vector<std::string> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view id = std::string_view(ids).substr(i * size, size);
    if (little_endian(id.substr(0, 4)) == 0) continue;
    const auto& objects = collection_at(base_ + little_endian(id.substr(4, address_width_)));
    const auto object = objects.find(little_endian(id.substr(4 + address_width_)));
    if (object == objects.end()) {
      file_.fail("the heap lacks an attribute of " + quote(name) + "; the file is damaged");
    }
    file_.seek(object->second.start);
    values[i] = take_text(file_, std::min<std::uint64_t>(object->second.size, longest_attribute));
  }
  return values;
}

const std::map<std::uint64_t, Hdf5Heap::Object>& Hdf5Heap::collection_at(std::uint64_t address) {
  const auto [found, is_new] = collections_.try_emplace(address);
  if (!is_new) return found->second;
  const auto check = [&](bool is_sound) {
    if (!is_sound) file_.fail("the heap of attributes is damaged");
  };
  file_.seek(address);
  check(take_text(file_, 8).starts_with("GCOL\1"));
  const std::uint64_t size = take_little_endian(file_, length_width_);
  const std::uint64_t header = round_up(8 + length_width_, 8);
  check(size >= header && size <= file_.position() + file_.remaining() - address);
  for (std::uint64_t at = header; at + header <= size;) {
    file_.seek(address + at);
    const std::uint64_t index = take_little_endian(file_, 8) & 0xffffU;
    const std::uint64_t length = take_little_endian(file_, length_width_);
    // The free space comes last.
    if (index == 0) break;
    check(length <= size - at - header);
    found->second[index] = {address + at + header, length};
    at += header + round_up(length, 8);
  }
  return found->second;
}

}  // namespace clabi::detail
