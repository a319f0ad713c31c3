#pragma once

// What NetCDF and HDF5 files hold: named arrays of any rank, with attributes.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clabi/io/read.hpp"
#include "io/bytes/numbers.hpp"
#include "io/regions/stored_tiles.hpp"

namespace clabi::detail {

struct AttributeValue {
  std::vector<std::string> texts{};
  std::vector<double> numbers{};
  bool is_floating = false;
};

struct VariableAttributes : std::map<std::string, AttributeValue, std::less<>> {
  /// Both results are empty if the attribute is missing or of the other kind.
  std::string text(std::string_view key) const;
  std::vector<double> numbers(std::string_view key) const;
};

struct Dimension {
  /// Includes the group. It is empty in plain HDF5.
  std::string name;
  std::size_t size = 0;
};

inline constexpr std::size_t greatest_rank = 32;
/// An attribute with more values or letters than this is passed over.
inline constexpr std::size_t longest_attribute = 4096;

using Sizes = std::vector<std::size_t>;

struct Variable {
  /// Includes the group, as in "flow/u".
  std::string name;
  /// The dimension that runs slowest comes first.
  std::vector<Dimension> dimensions{};
  NumberType type{};
  VariableAttributes attributes{};
  /// The shape of its chunks, if it is stored in chunks.
  Sizes chunk{};
  /// What HDF5 gives for values that were never written, if the writer chose that.
  std::optional<double> fill{};

  Sizes shape() const;
};

/// A box of a variable's values.
struct Slab {
  Sizes start;
  Sizes count;
};

Slab all_of(const Variable& variable);

/// Fills `numbers` with a slab's, the last dimension running fastest.
using SlabReader = std::function<void(const Slab& slab, std::span<double> numbers)>;

/// Where a variable lies in its file, if that is one stride for each dimension.
struct PlainVariable {
  /// Takes the values to follow each other with no gaps.
  PlainVariable(StoredNumbers first, const Sizes& shape);

  StoredNumbers numbers;
  /// In bytes.
  Sizes strides;
};

class VariableFile {
 public:
  virtual ~VariableFile() = default;

  /// Throws InputError unless the file can have that many of the variable's values. The reader may
  /// keep `cache` bytes of chunks. Unless the variable is plain, it may outlive the file, and any
  /// number of threads may call it.
  virtual SlabReader open(const Variable& variable, std::size_t count, std::size_t cache) = 0;
  virtual std::optional<PlainVariable> plain(const Variable& variable) = 0;
  /// Whether parts of a variable were never written, and no fill value tells them from data.
  virtual bool has_unmarked_gaps(const Variable& /*variable*/) { return false; }

  /// The texts of the variable with a short dimension's name, if it has one for each place.
  virtual std::vector<std::string> labels_along(const Dimension& dimension) = 0;

  /// Hands over a slab's numbers a run at a time. They are numbered within the slab, as if the
  /// dimension `components` came last.
  void read(const Variable& variable, const Slab& slab, std::optional<std::size_t> components,
            const NumberSink& sink);
  const Variable* find(std::string_view name) const;
  /// Finds a variable that an attribute of `user` names. By CF, that is a path, or else a name in
  /// the user's group or the nearest group above it.
  const Variable* find_from(const Variable& user, std::string_view name) const;

  std::string path;
  /// The variables of real numbers.
  std::vector<Variable> variables;
  /// The names of the variables of complex numbers, which are not read.
  std::vector<std::string> complex_names;
  /// The root's name is empty.
  std::map<std::string, VariableAttributes> groups;
  bool is_netcdf = false;
  /// x1, x2 and x3 are its x, y and z.
  bool numbers_its_axes = false;

 private:
  /// Made by the first `find`.
  mutable std::map<std::string_view, const Variable*> by_name_;
};

std::unique_ptr<VariableFile> open_netcdf_classic(InputFile file);
/// Opens NetCDF 4 too.
std::unique_ptr<VariableFile> open_hdf5_file(const std::string& path);

/// The index that is selected along a dimension that cannot be traced, or else 0 and a note.
std::size_t index_or_first(const ReadOptions& options, const std::string& dimension,
                           std::size_t size, FieldSource& source);

/// Throws InputError if the product fits no memory.
std::size_t product_of(std::span<const std::size_t> sizes);

/// Calls visit(offset, length) for each unbroken run of a slab within an array of this shape.
void for_each_run(const Sizes& shape, const Slab& slab,
                  const std::function<void(std::size_t, std::size_t)>& visit);

/// The unit that a variable declares. Empty if it has none, or is null.
std::string unit_of(const Variable* variable);

/// Cuts letters into `count` texts of one length, and drops their padding.
std::vector<std::string> padded_texts(std::string_view letters, std::size_t count);

/// A name without its group, and the group with its closing slash.
std::string leaf_of(std::string_view name);
std::string group_of(std::string_view name);

}  // namespace clabi::detail
