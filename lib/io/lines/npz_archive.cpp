#include "io/lines/npz_archive.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "clabi/error.hpp"
#include "io/bytes/libraries.hpp"

#ifdef CLABI_HAS_ZLIB
#include <zlib.h>
#endif

namespace clabi::detail {
namespace {

/// The numbers in little-endian order, each as wide as its type.
template <class... Numbers>
std::string little_endian(Numbers... numbers) {
  std::string bytes;
  const auto append = [&](auto number) {
    for (std::size_t i = 0; i < sizeof number; ++i) bytes += static_cast<char>(number >> (8 * i));
  };
  (append(numbers), ...);
  return bytes;
}

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr U16 zip64_version = 45;
constexpr U32 see_zip64 = 0xffffffff;

/// Any shape fits, so that it can be filled in after the values.
constexpr std::size_t npy_header_size = 128;

std::string npy_header(std::string_view type, const NpzArchive::Shape& shape) {
  constexpr U16 text_size = npy_header_size - 10;
  const std::string text =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  std::endian::native == std::endian::little ? '<' : '>', type,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  return "\x93NUMPY" + little_endian(U16{1}, text_size) +
         fmt::format("{:{}}\n", text, text_size - 1);
}

#ifdef CLABI_HAS_ZLIB
U32 checksum_after(U32 checksum, std::span<const std::byte> bytes) {
  return static_cast<U32>(
      crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

U32 joined_checksum(U32 first, U32 second, U64 second_size) {
  return static_cast<U32>(crc32_combine(first, second, static_cast<z_off_t>(second_size)));
}
#else
U32 checksum_after(U32 /*checksum*/, std::span<const std::byte> /*bytes*/) { return 0; }
U32 joined_checksum(U32 /*first*/, U32 /*second*/, U64 /*second_size*/) { return 0; }
#endif

}  // namespace

NpzArchive::NpzArchive(OutputFile& file) : file_(file) {
  if (!optional_zlib.is_built) throw InputError(optional_zlib.missing_for(".npz"));
}

void NpzArchive::begin(const std::string& array_name) {
  name_ = array_name + ".npy";
  start_ = file_.size();
  checksum_ = 0;
  value_bytes_ = 0;
  file_.write(local_header() + std::string(npy_header_size, ' '));
}

void NpzArchive::write(const BinaryArray& values) {
  values.write([&](std::span<const std::byte> bytes) {
    checksum_ = checksum_after(checksum_, bytes);
    file_.write(bytes);
  });
  value_bytes_ += values.bytes;
}

void NpzArchive::end(std::string_view type, const Shape& shape) {
  const std::string header = npy_header(type, shape);
  checksum_ =
      joined_checksum(checksum_after(0, std::as_bytes(std::span(header))), checksum_, value_bytes_);
  file_.patch(start_, local_header() + header);
  directory_ += "PK\1\2" + little_endian(zip64_version) + description() +
                little_endian(U16{28}, U16{0}, U16{0}, U16{0}, U32{0}, see_zip64) + name_ +
                little_endian(U16{1}, U16{24}, member_size(), member_size(), start_);
  ++entries_;
}

void NpzArchive::add(const std::string& array_name, std::string_view type, const Shape& shape,
                     const BinaryArray& values) {
  begin(array_name);
  write(values);
  end(type, shape);
}

void NpzArchive::finish() {
  const U64 start = file_.size();
  const U64 size = directory_.size();
  file_.write(directory_);
  file_.write("PK\6\6" + little_endian(U64{44}, zip64_version, zip64_version, U32{0}, U32{0},
                                       U64{entries_}, U64{entries_}, size, start));
  file_.write("PK\6\7" + little_endian(U32{0}, start + size, U32{1}));
  file_.write("PK\5\6" + little_endian(U16{0}, U16{0}, entries_, entries_, static_cast<U32>(size),
                                       see_zip64, U16{0}));
}

U64 NpzArchive::member_size() const { return npy_header_size + value_bytes_; }

std::string NpzArchive::description() const {
  constexpr U16 first_of_january_1980 = 0x21;
  constexpr U16 names_are_utf8 = 0x800;
  return little_endian(zip64_version, names_are_utf8, U16{0}, U16{0}, first_of_january_1980,
                       checksum_, see_zip64, see_zip64, static_cast<U16>(name_.size()));
}

std::string NpzArchive::local_header() const {
  return "PK\3\4" + description() + little_endian(U16{20}) + name_ +
         little_endian(U16{1}, U16{16}, member_size(), member_size());
}

}  // namespace clabi::detail
