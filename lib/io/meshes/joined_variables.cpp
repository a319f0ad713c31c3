#include "io/meshes/joined_variables.hpp"

#include <algorithm>
#include <map>

#include "io/formats.hpp"
#include "io/models/models.hpp"
#include "io/variables/roles.hpp"

namespace clabi::detail {
namespace {

/// The coordinates that a variable names or has for its dimensions, and NEMO's, which its older
/// files do not name.
std::vector<const Variable*> coordinates_in(const VariableFile& file, const Variable& variable) {
  std::vector<const Variable*> found = auxiliary_coordinates(file, variable);
  for (const Dimension& d : variable.dimensions) found.push_back(own_variable(file, d));
  for (const char* name : {"nav_lon", "nav_lat"}) found.push_back(file.find(name));
  std::erase(found, nullptr);
  return found;
}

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

  /// Keeps a variable whose name is taken too, as "FOLDER/NAME". Each of the file's variables then
  /// names the file's own coordinates.
  void add_all(std::unique_ptr<VariableFile> file, const std::string& folder) {
    const auto name_of = [&](const Variable& variable) {
      return origins_.contains(variable.name) ? folder + "/" + variable.name : variable.name;
    };
    std::vector<Variable> renamed = file->variables;
    for (Variable& variable : renamed) {
      std::string names;
      for (const Variable* own : coordinates_in(*file, variable)) names += " /" + name_of(*own);
      variable.attributes["coordinates"] = {{names}};
      variable.name = name_of(variable);
    }
    for (std::size_t i = 0; i < renamed.size(); ++i) {
      if (origins_.emplace(renamed[i].name, Origin{file.get(), &file->variables[i]}).second)
        variables.push_back(std::move(renamed[i]));
    }
    add(std::move(file));
  }

  bool is_in_one_file(const Variable& variable) const {
    const std::string& name = origins_.at(variable.name).second->name;
    return std::ranges::count_if(files_, [&](const auto& file) { return file->find(name); }) == 1;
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

std::unique_ptr<FieldSource> open_joined_model(const std::vector<std::filesystem::path>& paths,
                                               const ReadOptions& options) {
  auto joined = std::make_unique<JoinedVariables>();
  try {
    for (std::size_t i = 0; i < paths.size(); ++i) {
      std::error_code ignored;
      auto file = is_regular_file(paths[i], ignored) ? variables_in(paths[i], options) : nullptr;
      if (!file || !file->is_netcdf) return nullptr;
      joined->add_all(std::move(file), fmt::format("file{}", i + 1));
    }
  } catch (const Error&) {
    // Opening the files one by one tells the user which is at fault.
    return nullptr;
  }
  const std::optional<GridVectors> vectors = find_model_vectors(*joined, options);
  if (!vectors || !joined->is_in_one_file(*vectors->variables[0])) return nullptr;
  std::unique_ptr<VariableFile> file = std::move(joined);
  return open_model(file, options);
}

}  // namespace clabi::detail
