// NumPy's .npz: a ZIP archive of .npy files, stored as they are. It is always ZIP64, so that no
// size is special.

#include <fmt/format.h>

#include <bit>

#include "clabi/error.hpp"
#include "io/bytes/libraries.hpp"
#include "io/bytes/plain_names.hpp"
#include "io/lines/backlog.hpp"
#include "io/lines/writers.hpp"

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

/// Any shape fits, so that it can be filled in after the values.
constexpr std::size_t npy_header_size = 128;

std::string npy_header(std::string_view type, std::uint64_t rows, std::size_t columns) {
  constexpr U16 text_size = npy_header_size - 10;
  const std::string text =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},{}), }}",
                  std::endian::native == std::endian::little ? '<' : '>', type, rows,
                  columns > 1 ? fmt::format(" {}", columns) : "");
  return "\x93NUMPY" + little_endian(U16{1}, text_size) +
         fmt::format("{:{}}\n", text, text_size - 1);
}

uLong checksum_after(uLong checksum, std::span<const std::byte> bytes) {
  return crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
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

  void begin(const std::string& array_name) {
    name_ = array_name + ".npy";
    start_ = file_.size();
    checksum_ = 0;
    value_bytes_ = 0;
    file_.write(local_header() + std::string(npy_header_size, ' '));
  }

  void write(const BinaryArray& values) {
    values.write([&](std::span<const std::byte> bytes) {
      checksum_ = checksum_after(checksum_, bytes);
      file_.write(bytes);
    });
    value_bytes_ += values.bytes;
  }

  void end(const std::string& header) {
    checksum_ = crc32_combine(checksum_after(0, std::as_bytes(std::span(header))), checksum_,
                              static_cast<z_off_t>(value_bytes_));
    file_.patch(start_, local_header() + header);
    directory_ += "PK\1\2" + little_endian(zip64_version) + description() +
                  little_endian(U16{28}, U16{0}, U16{0}, U16{0}, U32{0}, see_zip64) + name_ +
                  little_endian(U16{1}, U16{24}, member_size(), member_size(), start_);
    ++entries_;
  }

  void add(const std::string& array_name, const std::string& header, const BinaryArray& values) {
    begin(array_name);
    write(values);
    end(header);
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
  U64 member_size() const { return npy_header_size + value_bytes_; }

  std::string description() const {
    constexpr U16 first_of_january_1980 = 0x21;
    constexpr U16 names_are_utf8 = 0x800;
    return little_endian(zip64_version, names_are_utf8, U16{0}, U16{0}, first_of_january_1980,
                         static_cast<U32>(checksum_), see_zip64, see_zip64,
                         static_cast<U16>(name_.size()));
  }

  std::string local_header() const {
    return "PK\3\4" + description() + little_endian(U16{20}) + name_ +
           little_endian(U16{1}, U16{16}, member_size(), member_size());
  }

  OutputFile& file_;
  std::string directory_;
  U16 entries_ = 0;
  /// Of the member that is being written.
  std::string name_;
  U64 start_ = 0;
  U64 value_bytes_ = 0;
  uLong checksum_ = 0;
};

class NpzWriter : public LineWriter {
 public:
  NpzWriter(OutputFile& file, Attributes attributes, std::size_t memory)
      : archive_(file), backlog_(file, attributes, memory) {
    archive_.begin("points");
  }

  void write(const Streamlines& lines, Attributes attributes) override {
    const auto points = lines.points();
    archive_.write(binary_array(points.size(), [points, to_world = lines.to_world()](
                                                   std::size_t i) { return to_world(points[i]); }));
    backlog_.add(lines, attributes, /*with_points=*/false);
  }

  void finish() override {
    const U64 points = backlog_.point_count();
    archive_.end(npy_header("f8", points, 3));
    add_offsets();
    add_reasons("reason_forward", &LineRecord::forward);
    add_reasons("reason_backward", &LineRecord::backward);
    UniqueNames names{"points", "offsets", "reason_forward", "reason_backward"};
    for (WaitingAttribute& attribute : backlog_.attributes) {
      archive_.add(names.claim(member_name(attribute.name)),
                   npy_header("f4", points, attribute.components), attribute.array());
    }
    archive_.finish();
  }

 private:
  void add_offsets() {
    const U64 seeds = backlog_.lines.size();
    archive_.begin("offsets");
    archive_.write(
        backlog_.array_over_lines<U64>(seeds, [](U64, U64 first_point, const LineRecord&,
                                                 RunWriter<U64>& out) { out.add(first_point); }));
    archive_.write(binary_array(1, [&](std::size_t) { return backlog_.point_count(); }));
    archive_.end(npy_header("i8", seeds + 1, 1));
  }

  void add_reasons(const char* name, Reason LineRecord::*end) {
    const U64 seeds = backlog_.lines.size();
    archive_.add(name, npy_header("u1", seeds, 1),
                 backlog_.array_over_lines<Reason>(
                     seeds, [end](U64, U64, const LineRecord& line, RunWriter<Reason>& out) {
                       out.add(line.*end);
                     }));
  }

  Archive archive_;
  Backlog backlog_;
};

}  // namespace

std::unique_ptr<LineWriter> start_npz(OutputFile& file, Attributes attributes, std::size_t memory) {
  return std::make_unique<NpzWriter>(file, attributes, memory);
}

}  // namespace clabi::detail

#else

namespace clabi::detail {

std::unique_ptr<LineWriter> start_npz(OutputFile& /*file*/, Attributes /*attributes*/,
                                      std::size_t /*memory*/) {
  throw InputError(optional_zlib.missing_for(".npz"));
}

}  // namespace clabi::detail

#endif
