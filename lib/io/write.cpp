#include "clabi/io/write.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "io/writers.hpp"
#include "support/text.hpp"

namespace clabi {
namespace {

using Writer = void (*)(detail::OutputFile&, const Streamlines&, detail::Attributes);

Writer writer_for(const std::filesystem::path& path) {
  const std::string extension = detail::lower_case(path.extension().string());
  if (extension == ".vtp") return detail::write_vtp;
  if (extension == ".vtk") return detail::write_legacy_vtk;
  if (extension == ".csv") return detail::write_csv;
  if (extension == ".npz") {
#ifdef CLABI_HAS_ZLIB
    return detail::write_npz;
#else
    throw InputError(
        ".npz needs zlib, and clabi was built without it; install zlib1g-dev and build "
        "it again");
#endif
  }
  throw InputError(
      fmt::format("cannot write {}: the name must end in .vtp, .vtk, .csv or .npz", path.string()));
}

std::vector<Attribute> chosen_attributes(const Streamlines& lines, const WriteOptions& options) {
  if (!options.attributes) return lines.attributes();
  std::vector<Attribute> chosen;
  for (const std::string& name : *options.attributes) {
    const Attribute attribute = lines.attribute(name);
    if (std::ranges::count(chosen, attribute.name, &Attribute::name) == 0)
      chosen.push_back(attribute);
  }
  return chosen;
}

class LineFile : public LineSink {
 public:
  LineFile(const std::filesystem::path& path, WriteOptions options)
      : path_(path), options_(std::move(options)), writer_(writer_for(path)) {
    const detail::OutputFile trial(path);
  }

  void write(const Streamlines& lines) override {
    detail::OutputFile file(path_);
    writer_(file, lines, chosen_attributes(lines, options_));
    file.commit();
  }

 private:
  std::filesystem::path path_;
  WriteOptions options_;
  Writer writer_;
};

}  // namespace

std::unique_ptr<LineSink> open_line_file(const std::filesystem::path& path,
                                         const WriteOptions& options) {
  return std::make_unique<LineFile>(path, options);
}

void write_lines(const std::filesystem::path& path, const Streamlines& lines,
                 const WriteOptions& options) {
  LineFile(path, options).write(lines);
}

}  // namespace clabi
