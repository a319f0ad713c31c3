#include "io/hdf5/hdf5_heap.hpp"

#include <algorithm>

#include "io/variables/variables.hpp"
#include "support/arithmetic.hpp"

namespace clabi::detail {
namespace {

constexpr const char* heap_id_tag = "clabi heap ID";

/// A conversion that leaves a value as the file has it: a length, and its place in the heap.
herr_t keep_heap_id(hid_t from, hid_t to, H5T_cdata_t* call, std::size_t, std::size_t, std::size_t,
                    void*, void*, hid_t) {
  if (call->command != H5T_CONV_INIT) return 0;
  char* tag = CLABI_H5(H5Tget_tag)(to);
  const bool is_ours = tag != nullptr && std::string_view(tag) == heap_id_tag;
  CLABI_H5(H5free_memory)(tag);
  return is_ours && CLABI_H5(H5Tget_size)(from) == CLABI_H5(H5Tget_size)(to) ? 0 : -1;
}

/// While one lives, the library can read a value of variable length as its heap ID. The library
/// keeps conversions for the whole process, so this one is removed after each use.
class HeapIdConversion {
 public:
  explicit HeapIdConversion(std::size_t size) : type(CLABI_H5(H5Tcreate)(H5T_OPAQUE, size), "") {
    checked(CLABI_H5(H5Tset_tag)(type, heap_id_tag), "");
    // Strings of variable length are lists to the library too.
    const Hdf5Id list(CLABI_H5(H5Tvlen_create)(*CLABI_H5(H5T_NATIVE_UCHAR_g)), "");
    checked(CLABI_H5(H5Tregister)(H5T_PERS_SOFT, heap_id_tag, list, type, keep_heap_id), "");
  }
  HeapIdConversion(const HeapIdConversion&) = delete;
  HeapIdConversion& operator=(const HeapIdConversion&) = delete;
  ~HeapIdConversion() { CLABI_H5(H5Tunregister)(H5T_PERS_SOFT, nullptr, -1, -1, keep_heap_id); }

  Hdf5Id type;
};

}  // namespace

std::vector<std::string> Hdf5Heap::read(std::size_t count, const std::string& name,
                                        const Read& read_as) {
  const std::size_t id_size = 4 + file_.address_width + 4;
  std::string stored(count * id_size, '\0');
  const HeapIdConversion conversion(id_size);
  checked(read_as(conversion.type, stored.data()), name);
  const std::string what = "the heap that holds the texts and lists of " + quote("/" + name);
  Hdf5Fields ids(std::move(stored), what);
  std::vector<std::string> values(count);
  for (std::string& value : values) {
    const std::uint64_t length = ids.number(4);
    const std::uint64_t address = ids.number(file_.address_width);
    const std::uint64_t index = ids.number(4);
    if (length == 0) continue;
    const auto& objects = collection_at(address, what);
    ids.require(objects.contains(index));
    const Object& object = objects.at(index);
    const std::uint64_t size = std::min<std::uint64_t>(object.size, longest_attribute);
    value = file_.at(object.start, size, what).bytes(size);
  }
  return values;
}

const std::map<std::uint64_t, Hdf5Heap::Object>& Hdf5Heap::collection_at(std::uint64_t address,
                                                                         const std::string& what) {
  const auto [found, is_new] = collections_.try_emplace(address);
  if (!is_new) return found->second;
  const std::uint64_t header = round_up(8 + file_.length_width, 8);
  Hdf5Fields head = file_.at(address, header, what);
  head.require(head.bytes(8).starts_with("GCOL\1"));
  const std::uint64_t size = head.number(file_.length_width);
  head.require(size >= header && size <= file_.room_at(address));
  for (std::uint64_t at = header; at + header <= size;) {
    Hdf5Fields object = file_.at(address + at, header, what);
    const std::uint64_t index = object.number(8) & 0xffffU;
    const std::uint64_t length = object.number(file_.length_width);
    // The free space comes last.
    if (index == 0) break;
    object.require(length <= size - at - header);
    found->second[index] = {address + at + header, length};
    at += header + round_up(length, 8);
  }
  return found->second;
}

}  // namespace clabi::detail
