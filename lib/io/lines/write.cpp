#include "clabi/io/write.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "io/lines/writers.hpp"
#include "support/text.hpp"

namespace clabi {
namespace {

decltype(&detail::start_vtp) writer_for(const std::filesystem::path& path) {
  const std::string extension = detail::lower_case(path.extension().string());
  if (extension == ".vtp") return detail::start_vtp;
  if (extension == ".vtk") return detail::start_legacy_vtk;
  if (extension == ".csv") return detail::start_csv;
  if (extension == ".npz") {
#ifdef CLABI_HAS_ZLIB
    return detail::start_npz;
#else
    throw InputError(
        ".npz needs zlib, and clabi was built without it; install zlib1g-dev and build "
        "it again");
#endif
  }
  throw InputError(fmt::format(
      "cannot write {}: the name must end in .pvtp, .vtp, .vtk, .csv or .npz", path.string()));
}

}  // namespace

std::vector<Attribute> detail::chosen_attributes(const Streamlines& lines,
                                                 const WriteOptions& options) {
  if (!options.attributes) return lines.attributes();
  std::vector<Attribute> chosen;
  for (const std::string& name : *options.attributes) {
    const Attribute attribute = lines.attribute(name);
    if (std::ranges::count(chosen, attribute.name, &Attribute::name) == 0)
      chosen.push_back(attribute);
  }
  return chosen;
}

std::unique_ptr<LineSink> detail::open_line_file(const std::filesystem::path& path,
                                                 const WriteOptions& options, std::size_t memory) {
  if (lower_case(path.extension().string()) == ".pvtp") return open_only_piece(path, options);
  return open_file_sink(
      path, [options](const Streamlines& lines) { return chosen_attributes(lines, options); },
      [start = writer_for(path), memory](OutputFile& file, Attributes attributes) {
        return start(file, attributes, memory);
      });
}

std::unique_ptr<LineSink> open_line_file(const std::filesystem::path& path,
                                         const WriteOptions& options) {
  return detail::open_line_file(path, options, detail::waiting_line_bytes);
}

void write_lines(const std::filesystem::path& path, const Streamlines& lines,
                 const WriteOptions& options) {
  const auto file = open_line_file(path, options);
  file->write(lines);
  file->finish();
}

}  // namespace clabi
