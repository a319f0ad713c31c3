#pragma once

// An HDF5 file as raw bytes, for the structures that clabi checks before the library parses them.

#include <cstdint>
#include <string>
#include <string_view>

#include "io/bytes/input_file.hpp"
#include "io/regions/watched_file.hpp"

namespace clabi::detail {

/// The fields of one structure, taken in order. Taking more than there are throws InputError.
class Hdf5Fields {
 public:
  /// `what` names the structure in errors.
  Hdf5Fields(std::string bytes, std::string what)
      : bytes_(std::move(bytes)), what_(std::move(what)) {}

  /// Throws InputError, which says that the structure is damaged, unless it `is_sound`.
  void require(bool is_sound) const;

  std::size_t left() const { return bytes_.size() - next_; }
  std::string_view bytes(std::uint64_t count);
  void skip(std::uint64_t count) { bytes(count); }
  /// Takes a little-endian integer.
  std::uint64_t number(std::size_t width);
  /// Takes a text and the null that ends it, padded to a `multiple` of bytes.
  std::string_view text(std::size_t multiple);
  Hdf5Fields part(std::uint64_t count) { return {std::string(bytes(count)), what_}; }

 private:
  std::string bytes_;
  std::string what_;
  std::size_t next_ = 0;
};

class Hdf5Bytes {
 public:
  /// Reads the superblock.
  explicit Hdf5Bytes(const std::string& path);

  /// Throws InputError unless the file has that many bytes at the address.
  Hdf5Fields at(std::uint64_t address, std::uint64_t count, const std::string& what);
  /// How many bytes the file has from an address on.
  std::uint64_t room_at(std::uint64_t address) const;
  /// An address with all bits set points nowhere.
  bool is_null(std::uint64_t address) const;

  std::size_t address_width = 0;
  std::size_t length_width = 0;
  /// The address of the root group's object header.
  std::uint64_t root = 0;
  /// The most entries in a symbol table's node, and in a B-tree's node for groups and for chunks.
  std::uint64_t most_symbols = 8;
  std::uint64_t most_group_children = 32;
  std::uint64_t most_chunk_children = 64;

 private:
  /// The structures are small and scattered, so they are read with no buffer.
  WatchedFile file_;
  std::uint64_t size_;
  /// Addresses count from the superblock, which may follow a block of the user's.
  std::uint64_t base_ = 0;
};

}  // namespace clabi::detail
