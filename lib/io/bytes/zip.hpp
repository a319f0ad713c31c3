#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/bytes/byte_stream.hpp"

namespace clabi::detail {

struct ZipMember {
  std::string name;
  /// Of its data in the archive.
  std::uint64_t start = 0;
  /// Unpacked. The archive has enough data for that many bytes.
  std::uint64_t size = 0;
  bool is_deflated = false;
  std::uint32_t checksum = 0;
};

/// Of a ZIP or ZIP64 archive.
std::vector<ZipMember> zip_members(const std::filesystem::path& path);

std::unique_ptr<ByteStream> open_member(const std::filesystem::path& path, const ZipMember& member);

}  // namespace clabi::detail
