#pragma once

// NumPy's .npz: a ZIP archive of .npy files, stored as they are. It is always ZIP64, so that no
// size is special.

#include <cstdint>
#include <string>
#include <vector>

#include "io/bytes/output_file.hpp"
#include "io/lines/binary_array.hpp"

namespace clabi::detail {

class NpzArchive {
 public:
  /// The last index runs fastest.
  using Shape = std::vector<std::uint64_t>;

  /// Throws InputError in a build without zlib.
  explicit NpzArchive(OutputFile& file);

  /// These three write an array whose shape is known only at its end. `type` is such as "f4".
  void begin(const std::string& array_name);
  void write(const BinaryArray& values);
  void end(std::string_view type, const Shape& shape);

  void add(const std::string& array_name, std::string_view type, const Shape& shape,
           const BinaryArray& values);
  void finish();

 private:
  std::uint64_t member_size() const;
  std::string description() const;
  std::string local_header() const;

  OutputFile& file_;
  std::string directory_;
  std::uint16_t entries_ = 0;
  /// These describe the member that is being written.
  std::string name_;
  std::uint64_t start_ = 0;
  std::uint64_t value_bytes_ = 0;
  std::uint32_t checksum_ = 0;
};

}  // namespace clabi::detail
