#include "clabi/io/write.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "io/formats.hpp"
#include "support/text.hpp"

namespace clabi {
namespace {

using Writer = void (*)(detail::OutputFile&, const Streamlines&);

Writer writer_for(const std::filesystem::path& path) {
  const std::string extension = detail::lower_case(path.extension().string());
  if (extension == ".vtp") return detail::write_vtp;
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
      fmt::format("cannot write {}: the name must end in .vtp, .csv or .npz", path.string()));
}

class LineFile : public LineSink {
 public:
  explicit LineFile(const std::filesystem::path& path) : path_(path), writer_(writer_for(path)) {
    const detail::OutputFile trial(path);
  }

  void write(const Streamlines& lines) override {
    detail::OutputFile file(path_);
    writer_(file, lines);
    file.commit();
  }

 private:
  std::filesystem::path path_;
  Writer writer_;
};

}  // namespace

std::unique_ptr<LineSink> open_line_file(const std::filesystem::path& path) {
  return std::make_unique<LineFile>(path);
}

void write_lines(const std::filesystem::path& path, const Streamlines& lines) {
  LineFile(path).write(lines);
}

}  // namespace clabi
