// The readers' rules for names, applied to xarray's variables and to the columns of a DataFrame.

#include <algorithm>

#include "binding.hpp"
#include "clabi/error.hpp"
#include "io/fields/read_source.hpp"
#include "io/fields/units.hpp"
#include "io/formats.hpp"
#include "io/series/read_series.hpp"
#include "io/tables/column_names.hpp"
#include "io/variables/roles.hpp"

namespace clabi::python {
namespace {

using Labels = std::map<std::string, std::vector<std::string>>;

detail::VariableAttributes attributes_from(const nb::dict& given) {
  detail::VariableAttributes attributes;
  for (const auto& [key, value] : given) {
    detail::AttributeValue& attribute = attributes[nb::cast<std::string>(key)];
    if (nb::isinstance<nb::str>(value)) {
      attribute.texts = {nb::cast<std::string>(value)};
    } else {
      attribute.numbers = nb::cast<std::vector<double>>(value);
      attribute.is_floating = !attribute.numbers.empty() && nb::isinstance<nb::float_>(value[0]);
    }
  }
  return attributes;
}

/// From a clabi._variables.Variable.
detail::Variable variable_from(nb::handle given) {
  using enum detail::NumberType::Sort;
  detail::Variable variable{nb::cast<std::string>(given.attr("name"))};
  const auto names = nb::cast<std::vector<std::string>>(given.attr("dimensions"));
  const auto shape = nb::cast<detail::Sizes>(given.attr("shape"));
  for (std::size_t d = 0; d < names.size(); ++d)
    variable.dimensions.push_back({names[d], shape[d]});
  const nb::object dtype = given.attr("dtype");
  const auto kind = nb::cast<std::string>(dtype.attr("kind"));
  const auto integer = kind == "i" ? signed_integer : unsigned_integer;
  variable.type = {kind == "f" ? floating : integer, nb::cast<std::size_t>(dtype.attr("itemsize"))};
  variable.attributes = attributes_from(nb::cast<nb::dict>(given.attr("attributes")));
  return variable;
}

/// Variables whose numbers a Python function gives, a slab at a time.
class PythonVariables : public detail::VariableFile {
 public:
  PythonVariables() = default;
  PythonVariables(Labels labels, nb::handle read)
      : labels_(std::move(labels)), read_(shared(read)) {}

  detail::SlabReader open(const detail::Variable& variable, std::size_t /*count*/,
                          std::size_t /*cache*/) override {
    using Numbers = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
    return [read = read_, name = variable.name](const detail::Slab& slab, std::span<double> out) {
      const nb::gil_scoped_acquire gil;
      const auto numbers = nb::cast<Numbers>(nb::handle(read.get())(name, slab.start, slab.count));
      if (numbers.size() != out.size()) throw InputError(name + " changed its shape while in use");
      std::copy_n(numbers.data(), out.size(), out.begin());
    };
  }

  std::optional<detail::PlainVariable> plain(const detail::Variable& /*variable*/) override {
    return std::nullopt;
  }

  std::vector<std::string> labels_along(const detail::Dimension& dimension) override {
    return labels_[dimension.name];
  }

 private:
  Labels labels_;
  std::shared_ptr<PyObject> read_;
};

/// Opens the variables of a clabi._variables.Described, on any thread and as often as is needed.
detail::PartsReader reader_of(const std::string& title, nb::handle given, bool is_netcdf) {
  const auto file =
      std::make_shared<PythonVariables>(nb::cast<Labels>(given.attr("labels")), given.attr("read"));
  file->path = title;
  file->is_netcdf = is_netcdf;
  file->groups[""] = attributes_from(nb::cast<nb::dict>(given.attr("attributes")));
  for (const nb::handle variable : given.attr("variables"))
    file->variables.push_back(variable_from(variable));
  const auto open = [file](const ReadOptions& options) {
    return detail::open_variables(std::make_unique<PythonVariables>(*file), options);
  };
  return {[open](const detail::Paths&, ReadOptions options) {
            options.series = true;
            return open(options)->times;
          },
          [open](const detail::Paths& paths, const ReadOptions& options) {
            return detail::read_source(paths[0], options, [&] { return open(options); });
          }};
}

nb::tuple read_variables(const std::string& title, nb::handle variables, const nb::dict& given,
                         bool is_netcdf) {
  const detail::PartsReader reader = reader_of(title, variables, is_netcdf);
  return read_with(given,
                   [&](const ReadOptions& options) { return reader.field({title}, options); });
}

nb::tuple read_variable_series(const std::string& title, nb::handle variables,
                               const nb::dict& given, bool is_netcdf) {
  const detail::PartsReader reader = reader_of(title, variables, is_netcdf);
  return read_with(given, [&](const ReadOptions& options) {
    return detail::read_series({title}, options, reader);
  });
}

/// 0 to 2 for x to z, 3 for what is not traced, or None. Also whether it is in degrees.
nb::tuple axis_of(const std::string& name, const nb::dict& attributes) {
  const detail::Dimension dimension{name, 2};
  PythonVariables file;
  const detail::Variable& own = file.variables.emplace_back(detail::Variable{
      .name = name, .dimensions = {dimension}, .attributes = attributes_from(attributes)});
  const detail::Role role = detail::role_of(file, dimension);
  const bool is_level = role == detail::Role::x || role == detail::Role::y;
  return nb::make_tuple(
      role == detail::Role::unknown ? std::nullopt : std::optional(static_cast<int>(role)),
      is_level && detail::is_geographic(own));
}

detail::AxisColumns coordinate_columns(const std::vector<std::string>& labels) {
  std::vector<detail::Column> columns;
  for (const std::string& label : labels) columns.push_back(detail::column_of(label));
  return detail::find_coordinates(columns);
}

}  // namespace

void bind_labels(nb::module_& module) {
  module.def("read_variables", read_variables);
  module.def("read_variable_series", read_variable_series);
  module.def("axis_of", axis_of);
  module.def("coordinate_columns", coordinate_columns);
  module.def("flat_globe", [] { return to_python(detail::flat_globe()); });
}

}  // namespace clabi::python
