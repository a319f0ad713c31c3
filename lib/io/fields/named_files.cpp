#include "io/fields/named_files.hpp"

#include <algorithm>

#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {

InputFile NamedFile::open() const {
  InputFile file(path);
  if (is_outside) file.withhold_text();
  return file;
}

NamedFiles::NamedFiles(const std::filesystem::path& header, const ReadOptions& options)
    : header_(header), options_(options) {}

NamedFile NamedFiles::add(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  constexpr std::size_t most_warnings = 10;
  if (options_.on_file) options_.on_file(path);
  // Links are followed, since one within the folder may lead out of it.
  std::error_code error;
  const fs::path folder = fs::canonical(fs::absolute(header_, error).parent_path(), error);
  const fs::path target = fs::canonical(path, error);
  const bool is_inside =
      !folder.empty() &&
      std::mismatch(folder.begin(), folder.end(), target.begin(), target.end()).first ==
          folder.end();
  if (is_inside) return {path};
  if (++outside_ <= most_warnings) {
    tell(options_, warning("file_outside_folder", "{} reads {}, which lies outside its folder{}",
                           header_.string(), printable(target.string()),
                           outside_ == most_warnings ? "; further such files are not listed" : ""));
  }
  return {path, true};
}

}  // namespace clabi::detail
