// HDF5 datasets as variables. NetCDF 4 is HDF5 whose dimensions are scales.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "io/bytes/decompress.hpp"
#include "io/hdf5/hdf5_attributes.hpp"

namespace clabi::detail {
namespace {

using Lengths = std::vector<hsize_t>;

/// Links to other files are not followed.
std::vector<std::string> list_objects(hid_t file) {
  constexpr std::ptrdiff_t deepest = 64;
  std::vector<std::string> names{""};
  const auto add = [](hid_t, const char* name, const H5L_info_t* link, void* to) -> herr_t {
    auto& found = *static_cast<std::vector<std::string>*>(to);
    if (link->type == H5L_TYPE_HARD || link->type == H5L_TYPE_SOFT) found.emplace_back(name);
    return found.size() > most_arrays || std::ranges::count(found.back(), '/') >= deepest ? 1 : 0;
  };
  if (checked(CLABI_H5(H5Lvisit)(file, H5_INDEX_NAME, H5_ITER_INC, add, &names), "") > 0) {
    throw InputError(fmt::format("it has more than {} objects, or groups more than {} deep",
                                 most_arrays, deepest));
  }
  return names;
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
        file_(CLABI_H5(H5Fopen)(file_name.c_str(), 0, H5P_DEFAULT), ""),
        heap_(file_name, file_),
        local_links_(CLABI_H5(H5Pcreate)(*CLABI_H5(H5P_CLS_LINK_ACCESS_ID_g)), "") {
    path = file_name;
    const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t,
                           void*) -> herr_t { return -1; };
    checked(CLABI_H5(H5Pset_elink_cb)(local_links_, refuse, nullptr), "");
    for (const std::string& name : list_objects(file_)) add_object(name);
    is_netcdf = is_netcdf || groups[""].contains("_NCProperties");
    for (Variable& variable : variables) name_dimensions(variable);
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
    return [dataset, name](const Slab& slab, std::span<double> numbers) {
      const Hdf5Turn reading;
      const Lengths start(slab.start.begin(), slab.start.end());
      const Lengths size(slab.count.begin(), slab.count.end());
      const Hdf5Id from(CLABI_H5(H5Dget_space)(*dataset), name);
      const Hdf5Id to(
          CLABI_H5(H5Screate_simple)(static_cast<int>(size.size()), size.data(), nullptr), name);
      if (!size.empty()) {
        checked(CLABI_H5(H5Sselect_hyperslab)(from, H5S_SELECT_SET, start.data(), nullptr,
                                              size.data(), nullptr),
                name);
      }
      checked(CLABI_H5(H5Dread)(*dataset, *CLABI_H5(H5T_NATIVE_DOUBLE_g), to, from, H5P_DEFAULT,
                                numbers.data()),
              name);
    };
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
    const auto read_into = [&](void* to) {
      checked(CLABI_H5(H5Dread)(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, to), name);
    };
    if (checked(CLABI_H5(H5Tis_variable_str)(type), name) == 0) {
      std::string letters(count * size, '\0');
      read_into(letters.data());
      return padded_texts(letters, dimension.size);
    }
    std::vector<char*> pointers(count);
    read_into(pointers.data());
    std::vector<std::string> labels;
    for (char* text : pointers) {
      labels.emplace_back(text != nullptr ? text : "");
      CLABI_H5(H5free_memory)(text);
    }
    return count == dimension.size ? labels : std::vector<std::string>{};
  }

 private:
  void add_object(const std::string& name) {
    const std::string from_root = "/" + name;
    // A soft link may lead nowhere.
    H5L_info_t link{};
    if (!name.empty())
      checked(CLABI_H5(H5Lget_info)(file_, from_root.c_str(), &link, H5P_DEFAULT), name);
    const hid_t id = CLABI_H5(H5Oopen)(file_, from_root.c_str(), local_links_);
    if (id < 0 && link.type == H5L_TYPE_SOFT) return;
    const Hdf5Id object(id, name);
    const H5I_type_t kind = CLABI_H5(H5Iget_type)(object);
    if (kind == H5I_GROUP) groups[name] = read_attributes(heap_, object, name);
    if (kind == H5I_DATASET) add_dataset(object, name);
  }

  void add_dataset(hid_t dataset, const std::string& name) {
    const Hdf5Id space(CLABI_H5(H5Dget_space)(dataset), name);
    Lengths shape(H5S_MAX_RANK);
    Lengths limits(H5S_MAX_RANK);
    const int rank =
        checked(CLABI_H5(H5Sget_simple_extent_dims)(space, shape.data(), limits.data()), name);
    shape.resize(static_cast<std::size_t>(rank));
    if (!std::equal(shape.begin(), shape.end(), limits.begin(), std::less_equal())) {
      throw InputError(quote(name) + " is larger than its own limits; its header is damaged");
    }
    Variable variable{.name = name, .attributes = read_attributes(heap_, dataset, name)};
    for (const hsize_t size : shape) variable.dimensions.push_back({"", size});
    is_netcdf = is_netcdf || variable.attributes.contains("_Netcdf4Dimid");
    if (variable.attributes.text("CLASS") == "DIMENSION_SCALE" && rank > 0) {
      hobj_ref_t reference = 0;
      checked(CLABI_H5(H5Rcreate)(&reference, file_, name.c_str(), H5R_OBJECT, -1), name);
      variable.dimensions.front().name = scale_names_.emplace(reference, name).first->second;
    }
    const Hdf5Id stored_type(CLABI_H5(H5Dget_type)(dataset), name);
    if (CLABI_H5(H5Tget_class)(stored_type) == H5T_STRING) text_datasets_.insert(name);
    const std::optional<NumberType> type = hdf5_number_type(stored_type);
    if (!type) return;
    variable.type = *type;
    const Hdf5Id layout(CLABI_H5(H5Dget_create_plist)(dataset), name);
    if (CLABI_H5(H5Pget_layout)(layout) == H5D_CHUNKED) {
      if (CLABI_H5(H5Pget_chunk)(layout, rank, shape.data()) != rank ||
          std::ranges::count(shape, 0) > 0) {
        throw InputError("the chunks of " + quote(name) + " do not suit it; its header is damaged");
      }
      variable.chunk.assign(shape.begin(), shape.end());
    }
    scales_[name] = attached_scales(heap_, dataset, name, shape.size());
    variables.push_back(std::move(variable));
  }

  void name_dimensions(Variable& variable) {
    const auto labels = variable.attributes.find("DIMENSION_LABELS");
    for (std::size_t d = 0; d < variable.dimensions.size(); ++d) {
      const auto scale = scale_names_.find(scales_.at(variable.name)[d]);
      if (scale != scale_names_.end()) {
        variable.dimensions[d].name = scale->second;
      } else if (is_netcdf && scales_.at(variable.name)[d] != 0) {
        throw InputError(fmt::format(
            "dimension {} of {} refers to a scale that is not in the file; it is damaged", d,
            quote(variable.name)));
      } else if (labels != variable.attributes.end() && d < labels->second.texts.size()) {
        variable.dimensions[d].name = labels->second.texts[d];
      }
    }
  }

  /// The library makes up a fill value for whatever is missing.
  void check_storage(hid_t dataset, const Variable& variable, std::uint64_t bytes) const {
    const std::string name = quote(variable.name);
    const Hdf5Id layout(CLABI_H5(H5Dget_create_plist)(dataset), variable.name);
    if (CLABI_H5(H5Pget_layout)(layout) == H5D_VIRTUAL ||
        CLABI_H5(H5Pget_external_count)(layout) > 0) {
      throw InputError(name + " keeps its values in other files; copy them into one with h5py");
    }
    for (int i = CLABI_H5(H5Pget_nfilters)(layout); i-- > 0;) {
      std::array<char, 64> title{};
      const H5Z_filter_t filter =
          CLABI_H5(H5Pget_filter2)(layout, static_cast<unsigned>(i), nullptr, nullptr, nullptr,
                                   title.size() - 1, title.data(), nullptr);
      if (CLABI_H5(H5Zfilter_avail)(filter) > 0) continue;
      throw InputError(fmt::format(
          "{} needs the HDF5 filter {} {}; set HDF5_PLUGIN_PATH to its plugin, or save the file "
          "with gzip",
          name, filter, quote(title.data())));
    }
    const std::uint64_t stored = CLABI_H5(H5Dget_storage_size)(dataset);
    const bool is_plain = variable.chunk.empty() && stored > 0;
    if (is_plain ? stored < product_of(variable.shape()) * variable.type.size || stored > size_
                 : bytes / greatest_compression > size_) {
      throw InputError(fmt::format(
          "{} declares {} values, but has {} bytes of the file's {}; its header is damaged, or it "
          "was never written",
          name, fmt::join(variable.shape(), " x "), stored, size_));
    }
  }

  std::uint64_t size_;
  Hdf5Id file_;
  Hdf5Heap heap_;
  Hdf5Id local_links_;
  std::set<std::string> text_datasets_;
  std::map<hobj_ref_t, std::string> scale_names_;
  std::map<std::string, std::vector<hobj_ref_t>> scales_;
};

}  // namespace

std::unique_ptr<VariableFile> open_hdf5_file(const std::string& path) {
  const Hdf5Turn turn;
  return std::make_unique<Hdf5File>(path);
}

}  // namespace clabi::detail
