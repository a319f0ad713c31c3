#include "io/hdf5/hdf5_attributes.hpp"

#include <cstring>

#include "support/text.hpp"

namespace clabi::detail {
namespace {

std::size_t value_count(hid_t attribute, const std::string& name) {
  const Hdf5Id space(CLABI_H5(H5Aget_space)(attribute), name);
  return static_cast<std::size_t>(checked(CLABI_H5(H5Sget_simple_extent_npoints)(space), name));
}

std::vector<std::string> read_from_heap(Hdf5Heap& heap, hid_t attribute, std::size_t count,
                                        const std::string& name) {
  return heap.read(count, name,
                   [&](hid_t type, void* to) { return CLABI_H5(H5Aread)(attribute, type, to); });
}

std::vector<std::string> read_texts(Hdf5Heap& heap, hid_t attribute, hid_t type, std::size_t count,
                                    const std::string& name) {
  if (checked(CLABI_H5(H5Tis_variable_str)(type), name) > 0)
    return read_from_heap(heap, attribute, count, name);
  std::vector<std::string> texts;
  if (const std::size_t size = CLABI_H5(H5Tget_size)(type); size <= longest_attribute) {
    std::string letters(size * count, '\0');
    checked(CLABI_H5(H5Aread)(attribute, type, letters.data()), name);
    texts = padded_texts(letters, count);
  }
  return texts;
}

AttributeValue read_attribute(Hdf5Heap& heap, hid_t object, const std::string& key,
                              const std::string& name) {
  const Hdf5Id attribute(CLABI_H5(H5Aopen)(object, key.c_str(), H5P_DEFAULT), name);
  const Hdf5Id type(CLABI_H5(H5Aget_type)(attribute), name);
  const std::size_t count = value_count(attribute, name);
  if (count == 0 || count > longest_attribute) return {};
  if (CLABI_H5(H5Tget_class)(type) == H5T_STRING)
    return {read_texts(heap, attribute, type, count, name)};
  const std::optional<NumberType> number_type = hdf5_number_type(type);
  if (!number_type) return {};
  std::vector<double> numbers(count);
  checked(CLABI_H5(H5Aread)(attribute, *CLABI_H5(H5T_NATIVE_DOUBLE_g), numbers.data()), name);
  return {{}, std::move(numbers), number_type->sort == NumberType::Sort::floating};
}

}  // namespace

VariableAttributes read_attributes(Hdf5Heap& heap, hid_t object, const std::string& name,
                                   const std::vector<std::string>& keys) {
  VariableAttributes attributes;
  for (const std::string& key : keys) attributes[key];
  const auto add_name = [](hid_t, const char* key, const H5A_info_t*, void* found) -> herr_t {
    (*static_cast<VariableAttributes*>(found))[key];
    return 0;
  };
  if (keys.empty()) {
    checked(CLABI_H5(H5Aiterate2)(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add_name,
                                  &attributes),
            name);
  }
  for (auto& [key, attribute] : attributes) {
    if (key != "REFERENCE_LIST") attribute = read_attribute(heap, object, key, name);
  }
  return attributes;
}

std::vector<hobj_ref_t> attached_scales(Hdf5Heap& heap, hid_t dataset, const std::string& name,
                                        std::size_t rank) {
  std::vector<hobj_ref_t> scales(rank);
  if (rank == 0 || checked(CLABI_H5(H5Aexists)(dataset, "DIMENSION_LIST"), name) == 0)
    return scales;
  const Hdf5Id attribute(CLABI_H5(H5Aopen)(dataset, "DIMENSION_LIST", H5P_DEFAULT), name);
  if (value_count(attribute, name) != rank) return scales;
  const std::vector<std::string> lists = read_from_heap(heap, attribute, rank, name);
  for (std::size_t d = 0; d < rank; ++d) {
    std::memcpy(&scales[d], lists[d].data(), std::min(lists[d].size(), sizeof(hobj_ref_t)));
  }
  return scales;
}

std::optional<NumberType> hdf5_number_type(hid_t type) {
  using enum NumberType::Sort;
  const H5T_class_t sort = CLABI_H5(H5Tget_class)(type);
  const std::size_t size = CLABI_H5(H5Tget_size)(type);
  if (sort != H5T_FLOAT && sort != H5T_INTEGER && sort != H5T_ENUM) return std::nullopt;
  // The library trusts these, and would convert bits from outside the number.
  const auto offset = static_cast<std::size_t>(CLABI_H5(H5Tget_offset)(type));
  const std::size_t bits = CLABI_H5(H5Tget_precision)(type);
  std::size_t sign = 0;
  std::array<std::size_t, 2> starts{};
  std::array<std::size_t, 2> lengths{};
  if (sort == H5T_FLOAT) {
    CLABI_H5(H5Tget_fields)(type, &sign, &starts[0], &lengths[0], &starts[1], &lengths[1]);
  }
  if (size > 16 || bits == 0 || offset + bits > 8 * size || sign >= 8 * size ||
      starts[0] + lengths[0] > 8 * size || starts[1] + lengths[1] > 8 * size) {
    throw InputError(failure("damaged_file", "a type of number in it is damaged"));
  }
  if (sort == H5T_FLOAT) return NumberType{floating, size};
  const bool is_signed = CLABI_H5(H5Tget_sign)(type) == H5T_SGN_2;
  return NumberType{is_signed ? signed_integer : unsigned_integer, size};
}

bool is_complex_type(hid_t type) {
  const H5T_class_t sort = CLABI_H5(H5Tget_class)(type);
#if H5_VERSION_GE(2, 0, 0)
  if (sort == H5T_COMPLEX) return true;
#endif
  if (sort != H5T_COMPOUND || CLABI_H5(H5Tget_nmembers)(type) != 2) return false;
  char* member = CLABI_H5(H5Tget_member_name)(type, 1);
  const std::string second = lower_case(member != nullptr ? member : "");
  CLABI_H5(H5free_memory)(member);
  return second == "i" || second.starts_with("im");
}

}  // namespace clabi::detail
