#include "io/solvers/plot3d_layout.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

using Plot3dContent = Plot3dLayout::Content;

/// Tries one layout on a file. Sizes are in bytes, or in numbers for a text.
class Plot3dTrial {
 public:
  Plot3dTrial(InputFile& file, Plot3dLayout& layout) : file_(file), layout_(layout) {}

  /// Reads the blocks' shapes, and gives the size that the file then needs. It gives nothing for a
  /// header that cannot be.
  std::optional<double> needed_size() {
    constexpr std::uint64_t most_blocks = 1U << 20U;
    file_.seek(0);
    if (layout_.has_block_count && !read_record(1)) return std::nullopt;
    const std::uint64_t blocks = layout_.has_block_count ? record_[0] : 1;
    const std::size_t axes = layout_.is_planar ? 2 : 3;
    const std::size_t entries = axes + (layout_.content == Plot3dContent::functions ? 1 : 0);
    const std::size_t extra = layout_.content == Plot3dContent::overflow_solution ? 2 : 0;
    if (blocks == 0 || blocks > most_blocks || !read_record(blocks * entries + extra))
      return std::nullopt;
    const auto sizes = std::span(record_).first(blocks * entries);
    if (std::ranges::count(sizes, 0) > 0) return std::nullopt;

    bool has_cells = false;
    for (std::size_t at = 0; at < sizes.size(); at += entries) {
      const std::array shape{sizes[at], sizes[at + 1], axes == 3 ? sizes[at + 2] : 1};
      layout_.shapes.push_back(shape);
      has_cells = has_cells || std::ranges::count(shape, 1) < 2;
      add_block(static_cast<double>(shape[0] * shape[1]) * static_cast<double>(shape[2]),
                static_cast<double>(sizes[at + entries - 1]));
    }
    return has_cells ? std::optional(size_) : std::nullopt;
  }

 private:
  bool is_text() const { return layout_.width == 0; }
  double integer_size() const { return is_text() ? 1 : 4; }

  std::optional<std::uint64_t> read_integer() {
    if (is_text()) {
      file_.skip_space();
      std::string digits;
      while (digits.size() < 10 && file_.peek() != InputFile::end &&
             !is_space(static_cast<char>(file_.peek()))) {
        digits += static_cast<char>(file_.get());
      }
      return parse_integer<std::uint32_t>(digits);
    }
    if (file_.remaining() < 4) return std::nullopt;
    std::uint64_t number = 0;
    for (unsigned i = 0; i < 4; ++i)
      number |= static_cast<std::uint64_t>(file_.get()) << 8 * (layout_.is_big_endian ? 3 - i : i);
    return number;
  }

  bool read_record(std::uint64_t count) {
    const auto has_marker = [&] { return !layout_.has_markers || read_integer() == 4 * count; };
    record_.clear();
    if (count > file_.remaining() || !has_marker()) return false;
    while (record_.size() < count) {
      const auto number = read_integer();
      if (!number || *number > 1U << 28U) return false;
      record_.push_back(*number);
    }
    add_record(static_cast<double>(count) * integer_size());
    return has_marker();
  }

  void add_record(double size) {
    // Fortran splits a longer record, and marks each of its parts.
    constexpr double longest = 2147483639;
    size_ += size + (layout_.has_markers ? 8 * std::ceil(size / longest) : 0);
  }

  void add_block(double points, double functions) {
    const double real = is_text() ? 1 : static_cast<double>(layout_.width);
    const double axes = layout_.is_planar ? 2 : 3;
    switch (layout_.content) {
      case Plot3dContent::grid:
        return add_record(points * (axes * real + (layout_.has_iblank ? integer_size() : 0)));
      case Plot3dContent::solution:
        add_record(4 * real);
        return add_record(points * (axes + 2) * real);
      case Plot3dContent::overflow_solution:
        // The shapes are followed by the number of variables and the number of species.
        add_record((13 + std::max(2.0, static_cast<double>(record_.back()))) * real +
                   integer_size());
        return add_record(points * static_cast<double>(record_.end()[-2]) * real);
      case Plot3dContent::functions: return add_record(points * functions * real);
    }
  }

  InputFile& file_;
  Plot3dLayout& layout_;
  std::vector<std::uint64_t> record_;
  double size_ = 0;
};

bool is_in_plot3d_text(char c) {
  return (c >= '0' && c <= '9') || is_space(c) || contains("+-.eE", {&c, 1});
}

/// Gives 0 if the text holds anything but numbers.
double count_plot3d_numbers(InputFile& file) {
  std::uint64_t count = 0;
  bool was_space = true;
  file.seek(0);
  for (int next = 0; (next = file.get()) != InputFile::end;) {
    const auto c = static_cast<char>(next);
    if (!is_in_plot3d_text(c)) return 0;
    count += was_space && !is_space(c) ? 1 : 0;
    was_space = is_space(c);
  }
  return static_cast<double>(count);
}

/// The first line has the number of blocks or one block's shape. That spares most tables a count.
bool begins_as_plot3d_text(std::string_view text) {
  const auto words = words_of(text.substr(0, text.find_first_of("\r\n")));
  return std::ranges::all_of(text, is_in_plot3d_text) &&
         std::ranges::all_of(words, [](std::string_view word) {
           return parse_integer<std::uint32_t>(word).value_or(0) > 0;
         });
}

std::vector<Plot3dLayout> plot3d_candidates(bool is_text) {
  std::vector<Plot3dLayout> all;
  for (const Plot3dContent content : {Plot3dContent::grid, Plot3dContent::solution,
                                      Plot3dContent::overflow_solution, Plot3dContent::functions}) {
    for (unsigned choices = 0; choices < (is_text ? 8U : 64U); ++choices) {
      const auto has = [&](unsigned bit) { return (choices >> bit & 1U) != 0; };
      const Plot3dLayout layout{.content = content,
                                .width = is_text ? 0U : (has(5) ? 8U : 4U),
                                .is_big_endian = has(4),
                                .has_markers = has(3),
                                .has_block_count = !has(0),
                                .is_planar = has(1),
                                .has_iblank = has(2)};
      if (layout.has_iblank && content != Plot3dContent::grid) continue;
      if (layout.has_markers || content != Plot3dContent::overflow_solution) all.push_back(layout);
    }
  }
  return all;
}

}  // namespace

bool Plot3dLayout::matches(const Plot3dLayout& other) const {
  const auto shared = [](const Plot3dLayout& a) {
    return std::tie(a.width, a.is_big_endian, a.has_markers, a.has_block_count, a.is_planar,
                    a.shapes);
  };
  return shared(*this) == shared(other);
}

std::vector<Plot3dLayout> plot3d_layouts(const FileHead& head) {
  // A small integer has a zero byte.
  const bool is_text = head.bytes.find('\0') > 3;
  if (is_text && !begins_as_plot3d_text(head.text)) return {};
  InputFile file(head.path);
  const auto bytes = static_cast<double>(file.remaining());
  std::optional<double> size;
  std::vector<Plot3dLayout> fitting;
  for (Plot3dLayout& layout : plot3d_candidates(is_text)) {
    const std::optional<double> needed = Plot3dTrial(file, layout).needed_size();
    if (!needed || *needed > bytes) continue;
    if (!size) size = is_text ? count_plot3d_numbers(file) : bytes;
    if (needed == size) fitting.push_back(std::move(layout));
  }
  return fitting;
}

}  // namespace clabi::detail
