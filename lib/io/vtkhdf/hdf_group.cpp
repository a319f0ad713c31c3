#include "io/vtkhdf/hdf_group.hpp"

#include <cmath>

#include "io/fields/selection.hpp"
#include "support/text.hpp"

namespace clabi::detail {

std::size_t row_width(const Variable& variable) {
  const Sizes shape = variable.shape();
  return shape.empty() ? 0 : product_of(std::span(shape).subspan(1));
}

std::string HdfGroup::kind() const {
  const VariableAttributes& attributes = file->groups.at(path);
  if (std::string type = attributes.text("Type"); !type.empty()) return type;
  // The first version had no Type.
  return attributes.contains("WholeExtent") ? "ImageData" : "UnstructuredGrid";
}

std::vector<double> HdfGroup::numbers(const char* key, std::size_t count,
                                      std::vector<double> usual) const {
  const VariableAttributes& attributes = file->groups.at(path);
  std::vector<double> found = attributes.contains(key) ? attributes.numbers(key) : std::move(usual);
  if (found.size() == count) return found;
  throw InputError(failure("malformed_file", "the attribute {} of {} needs {} numbers", key,
                           quote(path), count));
}

std::vector<std::int64_t> HdfGroup::integers(const char* key, std::size_t count) const {
  std::vector<std::int64_t> found;
  for (const double number : numbers(key, count, {})) {
    if (!(std::abs(number) <= INT32_MAX)) {
      throw InputError(
          failure("malformed_file", "the attribute {} of {} has {}", key, quote(path), number));
    }
    found.push_back(static_cast<std::int64_t>(number));
  }
  return found;
}

const Variable& HdfGroup::required(const std::string& name) const {
  if (const Variable* variable = find(name)) return *variable;
  throw InputError(failure("malformed_file", "it has no dataset {}", quote(path + "/" + name)));
}

std::vector<std::size_t> HdfGroup::counts(const std::string& name) const {
  const Variable& variable = required(name);
  std::vector<double> stored;
  file->read(variable, all_of(variable), std::nullopt, copy_into(stored));
  std::vector<std::size_t> found;
  for (const double number : stored) {
    if (!(number >= 0 && number < 0x1p40))
      throw InputError(failure("malformed_file", "{} has {}", quote(variable.name), number));
    found.push_back(static_cast<std::size_t>(number));
  }
  return found;
}

ReadNumbers HdfGroup::rows(const Variable& variable, std::size_t first, std::size_t count) const {
  return [in = file, &variable, first, count](const NumberSink& sink) {
    Slab slab = all_of(variable);
    const std::size_t held = slab.count.empty() ? 0 : slab.count[0];
    if (count == 0) return;
    if (first > held || count > held - first) {
      throw InputError(failure("malformed_file", "{} has {} rows, but needs {} from row {} on",
                               quote(variable.name), held, count, first));
    }
    slab.start[0] = first;
    slab.count[0] = count;
    in->read(variable, slab, slab.count.size() == 2 ? std::optional<std::size_t>(1) : std::nullopt,
             sink);
  };
}

std::vector<HdfGroup::Array> HdfGroup::arrays(Centering centering) const {
  const std::string section = centering == Centering::cells ? "CellData" : "PointData";
  const std::string group = path + "/" + section;
  std::vector<Array> found;
  for (const Variable& variable : file->variables) {
    if (!variable.name.starts_with(group) || group_of(variable.name) != group + "/") continue;
    const std::string name = leaf_of(variable.name);
    const bool is_active = file->groups[group].text("Vectors") == name ||
                           lower_case(variable.attributes.text("Attribute")) == "vectors";
    found.push_back({{name, row_width(variable), centering, is_active},
                     &variable,
                     section + "Offsets/" + name});
  }
  return found;
}

void HdfGroup::choose_step(const ReadOptions& options, FieldSource& source) {
  if (!file->groups.contains(path + "/Steps")) return;
  const std::size_t steps = product_of(required("Steps/Values").shape());
  if (steps == 0) throw InputError(failure("malformed_file", "it has no time steps"));
  step = select_along("time", steps, options, source);
  if (options.series) rows(required("Steps/Values"), 0, steps)(copy_into(source.times.values));
}

std::size_t HdfGroup::offset_in(const std::string& table, std::size_t usual,
                                std::size_t column) const {
  const Variable* offsets = find("Steps/" + table);
  if (!step || offsets == nullptr) return usual;
  const std::vector<std::size_t> starts = counts("Steps/" + table);
  const std::size_t width = row_width(*offsets);
  if (column < width && *step < starts.size() / width) return starts[*step * width + column];
  throw InputError(
      failure("malformed_file", "{} has no offset for step {}", quote(offsets->name), *step));
}

}  // namespace clabi::detail
