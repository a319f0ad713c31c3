// The HDF5 library parses a VTKHDF file's bytes, so this target stands in for it with text lines:
//
//   GROUP @ KEY WORD | NUMBER...     an attribute
//   GROUP = NAME SIZE... : NUMBER... a dataset, whose missing numbers are 0

#include <sstream>

#include "clabi/error.hpp"
#include "harness.hpp"
#include "io/fields/read_source.hpp"
#include "io/formats.hpp"
#include "io/variables/variables.hpp"

namespace {

using namespace clabi::detail;

template <class Number>
std::vector<Number> take_numbers(std::istream& words) {
  std::vector<Number> numbers;
  for (Number number{}; words >> number;) numbers.push_back(number);
  words.clear();
  return numbers;
}

class DescribedFile : public VariableFile {
 public:
  explicit DescribedFile(const std::string& text) {
    groups["VTKHDF"];
    std::istringstream lines(text);
    for (std::string line, group, sign, name; std::getline(lines, line);) {
      std::istringstream words(line);
      if (!(words >> group >> sign >> name)) continue;
      VariableAttributes& attributes = groups[group];
      if (sign != "@") {
        add_dataset(group + "/" + name, words);
        continue;
      }
      attributes[name].numbers = take_numbers<double>(words);
      if (std::string word; words >> word) attributes[name].texts = {word};
    }
  }

  SlabReader open(const Variable& variable, std::size_t count, std::size_t /*cache*/) override {
    // A real file has a size to bound this by.
    if (count > 100000) throw clabi::InputError("the file is too short for this dataset");
    return [&values = values_.at(variable.name), shape = variable.shape()](const Slab& slab,
                                                                           std::span<double> to) {
      std::size_t next = 0;
      for_each_run(shape, slab, [&](std::size_t offset, std::size_t length) {
        for (std::size_t i = offset; i < offset + length; ++i)
          to[next++] = i < values.size() ? values[i] : 0;
      });
    };
  }
  std::optional<PlainVariable> plain(const Variable& /*variable*/) override { return {}; }
  std::vector<std::string> labels_along(const Dimension& /*dimension*/) override { return {}; }

 private:
  void add_dataset(const std::string& name, std::istream& words) {
    Variable variable{name};
    for (const std::size_t size : take_numbers<std::size_t>(words))
      variable.dimensions.push_back({"", size});
    words.ignore();
    if (variable.dimensions.size() <= greatest_rank &&
        values_.emplace(name, take_numbers<double>(words)).second)
      variables.push_back(variable);
  }

  std::map<std::string, std::vector<double>> values_;
};

}  // namespace

void clabi::fuzz::try_input(std::string_view input) {
  const std::filesystem::path& path = as_file("");
  prepare_to_trace(read_source(path, {}, [&] {
    auto file = std::make_unique<DescribedFile>(std::string(input));
    file->path = path.string();
    return open_vtk_hdf(std::move(file), {});
  }));
}
