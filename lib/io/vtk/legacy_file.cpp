#include "io/vtk/legacy_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/vtk/vtk_conventions.hpp"
#include "support/arithmetic.hpp"

namespace clabi::detail {
namespace {

std::optional<NumberType> number_type(const std::string& name) {
  static const std::map<std::string, std::string> sized{
      {"char", "int8"},     {"signed_char", "int8"},      {"unsigned_char", "uint8"},
      {"short", "int16"},   {"unsigned_short", "uint16"}, {"int", "int32"},
      {"long", "int64"},    {"unsigned_int", "uint32"},   {"unsigned_long", "uint64"},
      {"float", "float32"}, {"double", "float64"},        {"vtkidtype", "int32"}};
  if (sized.contains(name)) return sized_number_type(sized.at(name));
  return sized_number_type(name.substr(name.starts_with("vtktype") ? 7 : 0));
}

}  // namespace

bool LegacyFile::takes(std::string_view expected) {
  const std::uint64_t before = position();
  skip_space();
  if (std::ranges::all_of(expected, [&](char c) { return (get() | 0x20) == (c | 0x20); }))
    return true;
  seek(before);
  return false;
}

Point LegacyFile::point(std::string_view name) {
  std::vector<double> p;
  read_text_numbers(*this, 3, name, copy_into(p));
  return {p[0], p[1], p[2]};
}

void LegacyFile::read_stored(const Stored& stored, const std::string& name,
                             const NumberSink& sink) {
  seek(stored.start);
  if (is_binary) {
    read_binary_numbers([&](std::span<std::byte> to) { read(to); }, stored.type, std::endian::big,
                        stored.count, sink);
  } else {
    read_text_numbers(*this, stored.count, name, sink);
  }
}

void LegacyFile::read_next(const std::string& name, const std::string& type_name,
                           std::size_t values, const NumberSink& sink) {
  if (!number_type(type_name))
    fail(fmt::format("{} has the type {}, which is not one of numbers", name, quote(type_name)));
  if (!is_binary) return read_text_numbers(*this, values, name, sink);
  if (const std::optional<Stored> stored = pass_over(name, type_name, values, 1))
    read_stored(*stored, name, sink);
}

// It ends with a blank line, but a component with no name is a blank line too.
void LegacyFile::skip_metadata() {
  line();
  for (std::string text = line(); !trimmed(text).empty(); text = line()) {
    if (!lower_case(text).starts_with("component_names")) continue;
    for (std::size_t i = 0; i < last_components && remaining() > 0; ++i) line();
  }
}

std::optional<LegacyFile::Stored> LegacyFile::pass_over(const std::string& name,
                                                        const std::string& type_name,
                                                        std::size_t tuples,
                                                        std::size_t components) {
  const std::optional<NumberType> type = number_type(type_name);
  const bool is_text =
      type_name == "string" || type_name == "utf8_string" || type_name == "variant";
  if (!type && !is_text && type_name != "bit") {
    fail(fmt::format("{} has the unknown type {}", quote(name), quote(type_name)));
  }
  if (components == 0 || components > most_components ||
      tuples > (std::size_t{1} << 56U) / components) {
    fail(fmt::format("{} cannot have {} values of {} components", quote(name), tuples, components));
  }
  last_components = components;
  const std::size_t values = tuples * components;
  if (is_binary || is_text) line();
  if (is_binary) set_binary();
  const std::uint64_t start = position();
  if (is_text) {
    skip_strings(values, is_binary && type_name != "variant");
  } else if (is_binary) {
    const std::size_t size = type ? type->size * values : divide_up(values, 8);
    require(size, 1, "bytes of " + quote(name));
    seek(start + size);
  } else {
    read_text_numbers(*this, values, name, [](std::size_t, std::span<const double>) {});
  }
  return type ? std::optional(Stored{start, *type, values}) : std::nullopt;
}

void LegacyFile::skip_strings(std::size_t strings, bool have_lengths) {
  require(strings, 1, "strings");
  for (; strings > 0; --strings) {
    if (!have_lengths) {
      last_string = line();
      continue;
    }
    // The top two bits say how many bytes the length has.
    const auto first = static_cast<unsigned>(get()) & 0xffU;
    std::uint64_t length = first & 0x3fU;
    for (unsigned more = (8U >> (first >> 6U)) - 1; more > 0; --more) {
      length = length << 8U | (static_cast<unsigned>(get()) & 0xffU);
    }
    require(length, 1, "bytes of a string");
    last_string.resize(length);
    read(std::as_writable_bytes(std::span(last_string)));
  }
}

}  // namespace clabi::detail
