#include "io/meshes/parts.hpp"

#include <algorithm>

#include "io/bytes/about_file.hpp"
#include "io/formats.hpp"
#include "io/meshes/join_blocks.hpp"
#include "io/meshes/join_components.hpp"
#include "io/meshes/joined_variables.hpp"

namespace clabi::detail {
namespace {

std::unique_ptr<FieldSource> open_one_of(const std::filesystem::path& path, bool is_alone,
                                         const ReadOptions& options) {
  refuse_solver_format(path, options);
  const FileHead head(path);
  const Format& format = input_format(head, FormatUse::field, options);
  try {
    return format.open_field(head, options);
  } catch (const InputError& error) {
    const std::string code = error.message().code;
    if (is_alone || options.vectors.empty() || (code != "no_vectors" && code != "no_such_array"))
      throw;
  }
  // The vectors may lie in the other files.
  ReadOptions any_vectors = options;
  any_vectors.vectors.clear();
  return format.open_field(head, any_vectors);
}

}  // namespace

std::unique_ptr<FieldSource> open_parts(const std::vector<std::filesystem::path>& paths,
                                        const ReadOptions& options) {
  if (options.on_file) std::ranges::for_each(paths, options.on_file);
  if (paths.size() > 1) {
    if (auto model = open_joined_model(paths, options)) return model;
  }
  std::vector<std::vector<OpenedFile>> groups;
  for (const std::filesystem::path& path : paths) {
    about_file(path, [&] {
      OpenedFile file{path, open_one_of(path, paths.size() == 1, options)};
      const auto group = std::ranges::find_if(groups, [&](const std::vector<OpenedFile>& others) {
        return have_same_support(*others.front().source, *file.source);
      });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(std::move(file));
    });
  }
  std::vector<SourcePart> parts;
  for (std::vector<OpenedFile>& group : groups) {
    std::string name = group.front().path.filename().string();
    parts.push_back({std::move(name), join_components(std::move(group), options)});
  }
  return join_blocks(std::move(parts), options);
}

}  // namespace clabi::detail
