#pragma once

// One function for each format of lines. `memory` is how many bytes of lines may wait there.

#include "clabi/io/write.hpp"
#include "io/lines/file_sink.hpp"

namespace clabi::detail {

std::unique_ptr<LineWriter> start_vtp(OutputFile& file, Attributes attributes, std::size_t memory);
std::unique_ptr<LineWriter> start_legacy_vtk(OutputFile& file, Attributes attributes,
                                             std::size_t memory);
std::unique_ptr<LineWriter> start_csv(OutputFile& file, Attributes attributes, std::size_t memory);
std::unique_ptr<LineWriter> start_npz(OutputFile& file, Attributes attributes, std::size_t memory);

/// CF NetCDF.
std::unique_ptr<LineSink> open_trajectories(const std::filesystem::path& path,
                                            const WriteOptions& options, std::size_t memory);

/// A .pvtp from one process.
std::unique_ptr<LineSink> open_only_piece(const std::filesystem::path& path,
                                          const WriteOptions& options, std::size_t memory);

std::vector<Attribute> chosen_attributes(const Streamlines& lines, const WriteOptions& options);

/// Opens a format that is one file, whose writer `Start` makes.
template <auto Start>
std::unique_ptr<LineSink> open_one_file(const std::filesystem::path& path,
                                        const WriteOptions& options, std::size_t memory) {
  return open_file_sink(
      path, [options](const Streamlines& lines) { return chosen_attributes(lines, options); },
      [memory](OutputFile& file, Attributes attributes) {
        return Start(file, attributes, memory);
      });
}

/// The `memory` that the public open_line_file allows.
inline constexpr std::size_t waiting_line_bytes = std::size_t{128} << 20U;

std::unique_ptr<LineSink> open_line_file(const std::filesystem::path& path,
                                         const WriteOptions& options, std::size_t memory);

}  // namespace clabi::detail
