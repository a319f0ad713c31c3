#include "io/meshes/joined_variables.hpp"

#include <map>

#include "io/formats.hpp"
#include "io/variables/variables.hpp"

namespace clabi::detail {
namespace {

/// Of two variables or groups with one name, it has the first.
class JoinedVariables : public VariableFile {
 public:
  void add(std::unique_ptr<VariableFile> file) {
    if (files_.empty()) path = file->path;
    is_netcdf = is_netcdf || file->is_netcdf;
    groups.insert(file->groups.begin(), file->groups.end());
    for (const Variable& variable : file->variables) {
      if (origins_.emplace(variable.name, Origin{file.get(), &variable}).second)
        variables.push_back(variable);
    }
    files_.push_back(std::move(file));
  }

  SlabReader open(const Variable& variable, std::size_t count, std::size_t cache) override {
    const auto [file, own] = origins_.at(variable.name);
    return file->open(*own, count, cache);
  }
  std::optional<PlainVariable> plain(const Variable& variable) override {
    const auto [file, own] = origins_.at(variable.name);
    return file->plain(*own);
  }
  bool has_unmarked_gaps(const Variable& variable) override {
    const auto [file, own] = origins_.at(variable.name);
    return file->has_unmarked_gaps(*own);
  }
  std::vector<std::string> labels_along(const Dimension& dimension) override {
    return files_.front()->labels_along(dimension);
  }

 private:
  using Origin = std::pair<VariableFile*, const Variable*>;

  std::vector<std::unique_ptr<VariableFile>> files_;
  std::map<std::string, Origin> origins_;
};

std::unique_ptr<VariableFile> variables_in(const std::filesystem::path& path,
                                           const ReadOptions& options) {
  const std::string_view format = input_format(FileHead(path), FormatUse::field, options).name;
  if (format == "NetCDF") return open_netcdf_classic(InputFile(path));
#ifdef CLABI_HDF5_LIBRARY
  if (format == "HDF5") return open_hdf5_file(path.string());
#endif
  return nullptr;
}

}  // namespace

std::unique_ptr<FieldSource> open_joined_variables(const std::vector<std::filesystem::path>& paths,
                                                   const ReadOptions& options) {
  auto joined = std::make_unique<JoinedVariables>();
  for (const std::filesystem::path& path : paths) {
    std::unique_ptr<VariableFile> file = variables_in(path, options);
    if (!file || file->groups.contains("VTKHDF")) return nullptr;
    joined->add(std::move(file));
  }
  return open_variables(std::move(joined), options);
}

}  // namespace clabi::detail
