#pragma once

// Names of types and members at compile time.

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#if defined(_MSC_VER) && !defined(__clang__)
#define CLABI_SIGNATURE __FUNCSIG__
#else
#define CLABI_SIGNATURE __PRETTY_FUNCTION__
#endif

namespace clabi::detail {

constexpr bool is_identifier_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

constexpr std::string_view last_identifier(std::string_view text) {
  // MSVC ends a signature with its parameters.
  if (text.ends_with("(void)")) text.remove_suffix(6);
  while (!is_identifier_character(text.back())) text.remove_suffix(1);
  std::size_t start = text.size();
  while (is_identifier_character(text[start - 1])) --start;
  return text.substr(start);
}

template <class T>
constexpr auto signature_with() {
  return std::string_view(CLABI_SIGNATURE);
}

/// A known type shows where in a signature the compiler puts the name.
template <class T>
constexpr std::string_view type_name() {
  constexpr std::string_view known = signature_with<double>();
  constexpr std::size_t before = known.find("double");
  std::string_view name = signature_with<T>();
  name = name.substr(before, name.size() + 6 - known.size());
  for (const std::string_view keyword : {"struct ", "class ", "union ", "enum "}) {
    if (name.starts_with(keyword)) name.remove_prefix(keyword.size());
  }
  return name;
}

/// The compiler spells a member's address with the member's name last.
template <auto Address>
constexpr auto name_in_address() {
  return last_identifier(CLABI_SIGNATURE);
}

/// Whether OpenCL C reserves a word that C++ lets a member have.
constexpr bool is_opencl_keyword(std::string_view word) {
  constexpr auto keywords =
      std::to_array<std::string_view>({"global",     "local",           "constant",
                                       "generic",    "kernel",          "read_only",
                                       "write_only", "read_write",      "half",
                                       "pipe",       "restrict",        "vec_step",
                                       "image1d_t",  "image1d_array_t", "image1d_buffer_t",
                                       "image2d_t",  "image2d_array_t", "image2d_depth_t",
                                       "image3d_t",  "sampler_t",       "event_t"});
  return std::find(keywords.begin(), keywords.end(), word) != keywords.end();
}

}  // namespace clabi::detail
