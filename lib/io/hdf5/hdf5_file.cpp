// HDF5 datasets as variables. NetCDF 4 is HDF5 whose dimensions are scales.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <set>

#include "io/bytes/decompress.hpp"
#include "io/hdf5/hdf5_attributes.hpp"
#include "io/hdf5/hdf5_checks.hpp"
#include "io/hdf5/hdf5_objects.hpp"
#include "support/arithmetic.hpp"

namespace clabi::detail {
namespace {

using Lengths = std::vector<hsize_t>;

/// Reads a slab as doubles. Where it reaches past the `stored` shape, the numbers are NaN.
void read_slab(hid_t dataset, const std::string& name, const Sizes& stored, const Slab& slab,
               std::span<double> numbers) {
  const Lengths start(slab.start.begin(), slab.start.end());
  const Lengths size(slab.count.begin(), slab.count.end());
  Lengths inside = size;
  for (std::size_t d = 0; d < size.size(); ++d)
    inside[d] = std::min(slab.count[d], stored[d] - std::min(stored[d], slab.start[d]));
  // The library may leave the place of a chunk that was never written as it finds it.
  std::ranges::fill(numbers, std::numeric_limits<double>::quiet_NaN());
  if (std::ranges::count(inside, 0) > 0) return;
  const Hdf5Id from(CLABI_H5(H5Dget_space)(dataset), name);
  const Hdf5Id to(CLABI_H5(H5Screate_simple)(static_cast<int>(size.size()), size.data(), nullptr),
                  name);
  const auto select = [&](hid_t space, const Lengths& first) {
    checked(CLABI_H5(H5Sselect_hyperslab)(space, H5S_SELECT_SET, first.data(), nullptr,
                                          inside.data(), nullptr),
            name);
  };
  if (!size.empty()) select(from, start);
  if (inside != size) select(to, Lengths(size.size()));
  checked(CLABI_H5(H5Dread)(dataset, *CLABI_H5(H5T_NATIVE_DOUBLE_g), to, from, H5P_DEFAULT,
                            numbers.data()),
          name);
}

/// The fill value that a dataset's writer chose, if any. `layout` is its creation property list.
std::optional<double> chosen_fill(hid_t layout, const std::string& name) {
  H5D_fill_value_t state{};
  checked(CLABI_H5(H5Pfill_value_defined)(layout, &state), name);
  if (state != H5D_FILL_VALUE_USER_DEFINED) return std::nullopt;
  double fill = 0;
  checked(CLABI_H5(H5Pget_fill_value)(layout, *CLABI_H5(H5T_NATIVE_DOUBLE_g), &fill), name);
  return fill;
}

/// Null for a type that only the library can convert, such as an integer of 12 bits.
std::optional<std::endian> standard_order(hid_t stored, NumberType type) {
  using enum NumberType::Sort;
  if (!std::has_single_bit(type.size) || type.size > 8 || (type.sort == floating && type.size < 4))
    return std::nullopt;
  const char* sort = type.sort == floating         ? "IEEE_F"
                     : type.sort == signed_integer ? "STD_I"
                                                   : "STD_U";
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const std::string name =
        fmt::format("H5T_{}{}{}_g", sort, 8 * type.size, order == std::endian::big ? "BE" : "LE");
    if (CLABI_H5(H5Tequal)(stored, *static_cast<hid_t*>(hdf5_symbol(name.c_str()))) > 0)
      return order;
  }
  return std::nullopt;
}

class Hdf5File : public VariableFile {
 public:
  explicit Hdf5File(const std::string& file_name)
      : size_(std::filesystem::file_size(file_name)),
        bytes_(file_name),
        file_(open_checked(file_name, bytes_)),
        heap_(bytes_),
        local_links_(CLABI_H5(H5Pcreate)(*CLABI_H5(H5P_CLS_LINK_ACCESS_ID_g)), "") {
    path = file_name;
    const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t,
                           void*) -> herr_t { return -1; };
    checked(CLABI_H5(H5Pset_elink_cb)(local_links_, refuse, nullptr), "");
    Hdf5Objects objects = list_objects(file_, bytes_);
    for (const std::string& name : objects.names) add_object(name, objects);
    is_netcdf = is_netcdf || groups[""].contains("_NCProperties");
    for (Variable& variable : variables) name_dimensions(variable);
    if (is_netcdf) lengthen_unlimited_dimensions();
    std::erase_if(variables, [](const Variable& variable) {
      return variable.attributes.text("NAME").starts_with("This is a netCDF dimension but not");
    });
  }

  std::optional<PlainVariable> plain(const Variable& variable) override {
    if (!variable.chunk.empty()) return std::nullopt;
    const Hdf5Turn turn;
    const std::string& name = variable.name;
    const Hdf5Id dataset(CLABI_H5(H5Dopen2)(file_, name.c_str(), H5P_DEFAULT), name);
    const std::size_t bytes = product_of(variable.shape()) * variable.type.size;
    check_storage(dataset, variable, bytes);
    const haddr_t start = CLABI_H5(H5Dget_offset)(dataset);
    const Hdf5Id type(CLABI_H5(H5Dget_type)(dataset), name);
    const std::optional<std::endian> order = standard_order(type, variable.type);
    // After a block of the user's, a dataset that was never written has an offset too.
    if (start >= size_ || !order || CLABI_H5(H5Dget_storage_size)(dataset) < bytes)
      return std::nullopt;
    return PlainVariable({path, start, variable.type, *order}, variable.shape());
  }

  SlabReader open(const Variable& variable, std::size_t count, std::size_t cache) override {
    const Hdf5Turn turn;
    const std::string& name = variable.name;
    const Hdf5Id access(CLABI_H5(H5Pcreate)(*CLABI_H5(H5P_CLS_DATASET_ACCESS_ID_g)), name);
    const std::size_t chunk_bytes = product_of(variable.chunk) * variable.type.size;
    // At least a chunk of each component. Only a reader with a cache returns to finished chunks.
    const bool returns = cache > 0;
    checked(CLABI_H5(H5Pset_chunk_cache)(access, returns ? 65521 : 1009,
                                         std::max(cache, 3 * chunk_bytes), returns ? 0 : 1),
            name);
    const auto dataset =
        std::make_shared<Hdf5Id>(CLABI_H5(H5Dopen2)(file_, name.c_str(), access), name);
    check_storage(*dataset, variable, std::max(count * variable.type.size, chunk_bytes));
    return [dataset, name, shape = datasets_.at(name).shape](const Slab& slab,
                                                             std::span<double> numbers) {
      const Hdf5Turn reading;
      read_slab(*dataset, name, shape, slab, numbers);
    };
  }

  bool has_unmarked_gaps(const Variable& variable) override {
    if (variable.fill.value_or(0) != 0) return false;
    const Hdf5Turn turn;
    const std::string& name = variable.name;
    const Hdf5Id dataset(CLABI_H5(H5Dopen2)(file_, name.c_str(), H5P_DEFAULT), name);
    check_storage(dataset, variable, 0);
    if (CLABI_H5(H5Dget_storage_size)(dataset) == 0) return true;
#if H5_VERSION_GE(1, 10, 5)
    if (variable.chunk.empty()) return false;
    std::uint64_t expected = 1;
    for (std::size_t d = 0; d < variable.chunk.size(); ++d) {
      const std::size_t along = divide_up(datasets_.at(name).shape[d], variable.chunk[d]);
      expected = saturating_product(expected, along);
    }
    const Hdf5Id space(CLABI_H5(H5Dget_space)(dataset), name);
    hsize_t written = 0;
    checked(CLABI_H5(H5Dget_num_chunks)(dataset, space, &written), name);
    return written < expected;
#else
    return false;
#endif
  }

  std::vector<std::string> labels_along(const Dimension& dimension) override {
    const std::string& name = dimension.name;
    if (!text_datasets_.contains(name)) return {};
    const Hdf5Turn turn;
    const Hdf5Id dataset(CLABI_H5(H5Dopen2)(file_, name.c_str(), H5P_DEFAULT), name);
    const Hdf5Id type(CLABI_H5(H5Dget_type)(dataset), name);
    const Hdf5Id space(CLABI_H5(H5Dget_space)(dataset), name);
    const auto count =
        static_cast<std::size_t>(checked(CLABI_H5(H5Sget_simple_extent_npoints)(space), name));
    const std::size_t size = CLABI_H5(H5Tget_size)(type);
    if (count > longest_attribute || size > longest_attribute) return {};
    check_chunks(name);
    const auto read_as = [&](hid_t as, void* to) {
      return CLABI_H5(H5Dread)(dataset, as, H5S_ALL, H5S_ALL, H5P_DEFAULT, to);
    };
    if (checked(CLABI_H5(H5Tis_variable_str)(type), name) > 0)
      return count == dimension.size ? heap_.read(count, name, read_as)
                                     : std::vector<std::string>{};
    std::string letters(count * size, '\0');
    checked(read_as(type, letters.data()), name);
    return padded_texts(letters, dimension.size);
  }

 private:
  struct Dataset {
    /// As stored. A NetCDF variable may be shorter than its unlimited dimensions.
    Sizes shape;
    Lengths limits;
    std::vector<hobj_ref_t> scales;
  };

  /// The address of an object's header, which is also what a reference to it holds.
  hobj_ref_t address_of(const std::string& name) const {
    hobj_ref_t address = 0;
    checked(CLABI_H5(H5Rcreate)(&address, file_, name.c_str(), H5R_OBJECT, -1), name);
    return address;
  }

  void check_chunks(const std::string& name) {
    if (checked_chunks_.contains(name)) return;
    check_hdf5_chunks(bytes_, address_of(name), name);
    checked_chunks_.insert(name);
  }

  void add_object(const std::string& name, Hdf5Objects& objects) {
    const std::string from_root = "/" + name;
    // A soft link may lead nowhere.
    H5L_info_t link{};
    if (!name.empty())
      checked(CLABI_H5(H5Lget_info)(file_, from_root.c_str(), &link, H5P_DEFAULT), name);
    const hid_t id = CLABI_H5(H5Oopen)(file_, from_root.c_str(), local_links_);
    if (id < 0 && link.type == H5L_TYPE_SOFT) return;
    const Hdf5Id object(id, name);
    const H5I_type_t kind = CLABI_H5(H5Iget_type)(object);
    if (kind != H5I_GROUP && kind != H5I_DATASET) return;
    VariableAttributes attributes =
        read_attributes(heap_, object, name, objects.attribute_names[address_of(from_root)]);
    if (kind == H5I_DATASET)
      return add_dataset(object, {.name = name, .attributes = std::move(attributes)});
    groups[name] = std::move(attributes);
  }

  void add_dataset(hid_t dataset, Variable variable) {
    const std::string name = variable.name;
    const Hdf5Id space(CLABI_H5(H5Dget_space)(dataset), name);
    Lengths shape(H5S_MAX_RANK);
    Lengths limits(H5S_MAX_RANK);
    const int rank =
        checked(CLABI_H5(H5Sget_simple_extent_dims)(space, shape.data(), limits.data()), name);
    shape.resize(static_cast<std::size_t>(rank));
    if (!std::equal(shape.begin(), shape.end(), limits.begin(), std::less_equal())) {
      throw InputError(failure(
          "damaged_file", "{} is larger than its own limits; its header is damaged", quote(name)));
    }
    for (const hsize_t size : shape) variable.dimensions.push_back({"", size});
    is_netcdf = is_netcdf || variable.attributes.contains("_Netcdf4Dimid");
    if (variable.attributes.text("CLASS") == "DIMENSION_SCALE" && rank > 0) {
      variable.dimensions.front().name = scale_names_.emplace(address_of(name), name).first->second;
    }
    const Hdf5Id stored_type(CLABI_H5(H5Dget_type)(dataset), name);
    if (CLABI_H5(H5Tget_class)(stored_type) == H5T_STRING) text_datasets_.insert(name);
    if (is_complex_type(stored_type)) complex_names.push_back(name);
    const std::optional<NumberType> type = hdf5_number_type(stored_type);
    if (!type) return;
    variable.type = *type;
    const Hdf5Id layout(CLABI_H5(H5Dget_create_plist)(dataset), name);
    if (CLABI_H5(H5Pget_layout)(layout) == H5D_CHUNKED) {
      if (CLABI_H5(H5Pget_chunk)(layout, rank, shape.data()) != rank ||
          std::ranges::count(shape, 0) > 0) {
        throw InputError(failure(
            "damaged_file", "the chunks of {} do not suit it; its header is damaged", quote(name)));
      }
      variable.chunk.assign(shape.begin(), shape.end());
    }
    variable.fill = chosen_fill(layout, name);
    datasets_[name] = {variable.shape(), limits,
                       attached_scales(heap_, dataset, name, shape.size())};
    variables.push_back(std::move(variable));
  }

  void name_dimensions(Variable& variable) {
    const auto labels = variable.attributes.find("DIMENSION_LABELS");
    for (std::size_t d = 0; d < variable.dimensions.size(); ++d) {
      const hobj_ref_t attached = datasets_.at(variable.name).scales[d];
      const auto scale = scale_names_.find(attached);
      if (scale != scale_names_.end()) {
        variable.dimensions[d].name = scale->second;
      } else if (is_netcdf && attached != 0) {
        throw InputError(
            failure("damaged_file",
                    "dimension {} of {} refers to a scale that is not in the file; it is damaged",
                    d, quote(variable.name)));
      } else if (labels != variable.attributes.end() && d < labels->second.texts.size()) {
        variable.dimensions[d].name = labels->second.texts[d];
      }
    }
  }

  /// In NetCDF 4, an unlimited dimension is as long as the longest variable on it. The others are
  /// shorter where a run stopped before it wrote them all.
  void lengthen_unlimited_dimensions() {
    std::map<std::string, std::size_t> longest;
    std::vector<Dimension*> unlimited;
    for (Variable& variable : variables) {
      for (std::size_t d = 0; d < variable.chunk.size(); ++d) {
        Dimension& dimension = variable.dimensions[d];
        if (dimension.name.empty() || datasets_.at(variable.name).limits[d] != H5S_UNLIMITED)
          continue;
        longest[dimension.name] = std::max(longest[dimension.name], dimension.size);
        unlimited.push_back(&dimension);
      }
    }
    for (Dimension* dimension : unlimited) dimension->size = longest[dimension->name];
  }

  /// Throws InputError unless the file can hold `bytes` of the dataset. The library would make up
  /// a fill value for whatever is missing.
  void check_storage(hid_t dataset, const Variable& variable, std::uint64_t bytes) {
    const std::string name = quote(variable.name);
    const Hdf5Id layout(CLABI_H5(H5Dget_create_plist)(dataset), variable.name);
    if (CLABI_H5(H5Pget_layout)(layout) == H5D_VIRTUAL ||
        CLABI_H5(H5Pget_external_count)(layout) > 0) {
      throw InputError(failure("external_data",
                               "{} keeps its values in other files; copy them into one with h5py",
                               name));
    }
    for (int i = CLABI_H5(H5Pget_nfilters)(layout); i-- > 0;) {
      std::array<char, 64> title{};
      const H5Z_filter_t filter =
          CLABI_H5(H5Pget_filter2)(layout, static_cast<unsigned>(i), nullptr, nullptr, nullptr,
                                   title.size() - 1, title.data(), nullptr);
      if (CLABI_H5(H5Zfilter_avail)(filter) > 0) continue;
      throw InputError(failure(
          "missing_library",
          "{} needs the HDF5 filter {} {}; set HDF5_PLUGIN_PATH to its plugin, or save the file "
          "with gzip",
          name, filter, quote(title.data())));
    }
    check_chunks(variable.name);
    const std::uint64_t stored = CLABI_H5(H5Dget_storage_size)(dataset);
    const bool is_plain = variable.chunk.empty() && stored > 0;
    if (is_plain ? stored < product_of(variable.shape()) * variable.type.size || stored > size_
                 : bytes / greatest_compression > size_) {
      throw InputError(failure(
          "damaged_file",
          "{} declares {} values, but has {} bytes of the file's {}; its header is damaged, or it "
          "was never written",
          name, fmt::to_string(fmt::join(variable.shape(), " x ")), stored, size_));
    }
  }

  std::uint64_t size_;
  Hdf5Bytes bytes_;
  Hdf5Id file_;
  Hdf5Heap heap_;
  Hdf5Id local_links_;
  std::set<std::string> text_datasets_;
  std::map<hobj_ref_t, std::string> scale_names_;
  std::map<std::string, Dataset> datasets_;
  std::set<std::string> checked_chunks_;
};

}  // namespace

std::unique_ptr<VariableFile> open_hdf5_file(const std::string& path) {
  const Hdf5Turn turn;
  return std::make_unique<Hdf5File>(path);
}

}  // namespace clabi::detail
