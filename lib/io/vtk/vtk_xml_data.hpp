#pragma once

// The bytes of a binary DataArray: raw or base64, with a header, perhaps in compressed blocks.

#include <bit>

#include "io/bytes/decompress.hpp"
#include "io/bytes/numbers.hpp"

namespace clabi::detail {

struct VtkEncoding {
  std::endian order = std::endian::little;
  std::size_t header_width = 4;
  /// Null for data that is not compressed.
  Decompressor decompressor = nullptr;
  bool base64 = true;
};

/// The bytes that the header at the file's position declares. The position stays.
std::uint64_t declared_size(InputFile& file, const VtkEncoding& encoding);

/// Reads the header at the file's position and checks it against `size`, the bytes that `array`
/// should have. The result reads those bytes.
ByteReader open_vtk_data(InputFile& file, const VtkEncoding& encoding, std::uint64_t size,
                         const std::string& array);

}  // namespace clabi::detail
