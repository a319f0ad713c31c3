#include "io/meshes/parts.hpp"

#include "io/bytes/about_file.hpp"
#include "io/formats.hpp"
#include "io/meshes/join_blocks.hpp"

namespace clabi::detail {

std::unique_ptr<FieldSource> open_parts(const std::vector<std::filesystem::path>& paths,
                                        const ReadOptions& options) {
  if (options.on_file) std::ranges::for_each(paths, options.on_file);
  // A format whose files mean nothing one by one, as with a grid and its solution, goes here.
  std::vector<SourcePart> parts;
  for (const std::filesystem::path& path : paths) {
    parts.push_back(
        {path.filename().string(), about_file(path, [&] {
           const FileHead head(path);
           return input_format(head, FormatUse::field, options).open_field(head, options);
         })});
  }
  return join_blocks(std::move(parts), options);
}

}  // namespace clabi::detail
