// NumPy's .npz: a ZIP archive of .npy files, stored as they are. It is always ZIP64, so that no
// size is special.

#include <fmt/format.h>

#include <bit>

#include "io/binary_array.hpp"
#include "io/plain_names.hpp"
#include "io/writers.hpp"

#ifdef CLABI_HAS_ZLIB
#include <zlib.h>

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

std::string npy_header(std::string_view type, std::string_view shape) {
  constexpr std::size_t prefix = 10;
  std::string header =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
                  std::endian::native == std::endian::little ? '<' : '>', type, shape);
  header.append(63 - (prefix + header.size()) % 64, ' ') += '\n';
  return "\x93NUMPY" + little_endian(U16{1}, static_cast<U16>(header.size())) + header;
}

/// No path, which would unpack elsewhere, and no ".npy", which NumPy would take for another member.
std::string member_name(std::string_view attribute) {
  std::string name = plain_name(attribute);
  std::ranges::replace_if(
      name, [](char c) { return c == '/' || c == '\\'; }, '_');
  if (name.ends_with(".npy")) name[name.rfind('.')] = '_';
  return name;
}

class Archive {
 public:
  explicit Archive(OutputFile& file) : file_(file) {}

  void add(const std::string& array_name, const std::string& header, const BinaryArray& array) {
    const std::string name = array_name + ".npy";
    const U64 start = file_.size();
    const U64 size = header.size() + array.bytes;
    uLong checksum = 0;
    const auto description = [&] {
      constexpr U16 first_of_january_1980 = 0x21;
      constexpr U16 names_are_utf8 = 0x800;
      return little_endian(zip64_version, names_are_utf8, U16{0}, U16{0}, first_of_january_1980,
                           static_cast<U32>(checksum), see_zip64, see_zip64,
                           static_cast<U16>(name.size()));
    };
    const auto local_header = [&] {
      return "PK\3\4" + description() + little_endian(U16{20}) + name +
             little_endian(U16{1}, U16{16}, size, size);
    };
    const auto write = [&](std::span<const std::byte> bytes) {
      checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
      file_.write(bytes);
    };
    file_.write(local_header());
    write(std::as_bytes(std::span(header)));
    array.write(write);
    file_.patch(start, local_header());
    directory_ += "PK\1\2" + little_endian(zip64_version) + description() +
                  little_endian(U16{28}, U16{0}, U16{0}, U16{0}, U32{0}, see_zip64) + name +
                  little_endian(U16{1}, U16{24}, size, size, start);
    ++entries_;
  }

  void finish() {
    const U64 start = file_.size();
    const U64 size = directory_.size();
    file_.write(directory_);
    file_.write("PK\6\6" + little_endian(U64{44}, zip64_version, zip64_version, U32{0}, U32{0},
                                         U64{entries_}, U64{entries_}, size, start));
    file_.write("PK\6\7" + little_endian(U32{0}, start + size, U32{1}));
    file_.write("PK\5\6" + little_endian(U16{0}, U16{0}, entries_, entries_, static_cast<U32>(size),
                                         see_zip64, U16{0}));
  }

 private:
  OutputFile& file_;
  std::string directory_;
  U16 entries_ = 0;
};

}  // namespace

void write_npz(OutputFile& file, const Streamlines& lines, Attributes attributes) {
  Archive archive(file);
  const auto points = lines.points();
  const auto offsets = lines.offsets();
  const auto summaries = lines.summaries();
  archive.add("points", npy_header("f8", fmt::format("{}, 3", points.size())),
              binary_array(points.size(), [&, to_world = lines.to_world()](std::size_t i) {
                return to_world(points[i]);
              }));
  archive.add("offsets", npy_header("i8", fmt::format("{},", offsets.size())),
              stored_array(offsets));
  const std::string reasons = npy_header("u1", fmt::format("{},", lines.size()));
  archive.add("reason_forward", reasons,
              binary_array(lines.size(), [&](std::size_t i) { return summaries[i].forward; }));
  archive.add("reason_backward", reasons,
              binary_array(lines.size(), [&](std::size_t i) { return summaries[i].backward; }));
  UniqueNames names{"points", "offsets", "reason_forward", "reason_backward"};
  for (const auto& [name, components, values] : attributes) {
    const std::string shape = components > 1 ? fmt::format("{}, {}", points.size(), components)
                                             : fmt::format("{},", points.size());
    archive.add(names.claim(member_name(name)), npy_header("f4", shape), stored_array(values));
  }
  archive.finish();
}

}  // namespace clabi::detail

#endif
