#include "harness.hpp"

#include <unistd.h>

#include <fstream>
#include <string>

#include "clabi/error.hpp"
#include "field/mesh/mesh_data.hpp"

namespace clabi::fuzz {
namespace {

struct ScratchFile {
  ~ScratchFile() { std::filesystem::remove(path); }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("clabi-fuzz-" + std::to_string(getpid()));
};

}  // namespace

const std::filesystem::path& as_file(std::string_view input, std::string_view prefix) {
  static const ScratchFile file;
  // Some file systems flush a file to disk when it is overwritten.
  std::filesystem::remove(file.path);
  std::ofstream(file.path, std::ios::binary) << prefix << input;
  return file.path;
}

void prepare_to_trace(const VectorField& field) {
  if (field.mesh() != nullptr) detail::MeshData::of(*field.mesh()).table({});
}

void read_all(const std::filesystem::path& file, const ReadOptions& options) {
  prepare_to_trace(read_field(file, options));
  summarize_file(file, options);
}

}  // namespace clabi::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    clabi::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  } catch (const clabi::InputError&) {  // NOLINT(bugprone-empty-catch): bad input should end so
  }
  return 0;
}
