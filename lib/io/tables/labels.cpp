#include "io/tables/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/tables/cells.hpp"
#include "io/tables/column_names.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

bool is_coordinate_label(std::string_view label) {
  return coordinate_axis(column_of(label).name).has_value();
}

bool names_coordinates(const Labels& labels) {
  std::set<std::size_t> axes;
  bool has_radius = false;
  for (const std::string& label : labels) {
    const std::string name = column_of(label).name;
    if (const auto axis = coordinate_axis(name)) axes.insert(*axis);
    has_radius = has_radius || is_radius(name);
  }
  return axes.size() >= 2 || (has_radius && axes.contains(2));
}

/// Joins the pieces of labels that hold the separator: within brackets or quotes, or among the
/// parameters of "u @ t=0, Re=100".
Labels rejoined(const Labels& pieces, char separator) {
  constexpr std::size_t longest_label = 256;
  const auto continues = [](std::string_view label, std::string_view piece) {
    const auto count = [&](char c) { return std::ranges::count(label, c); };
    return count('(') > count(')') || count('[') > count(']') || count('"') % 2 == 1 ||
           piece.starts_with('@') || label.ends_with('@') ||
           (count('@') > 0 && contains(piece, "=") && !contains(piece, "@"));
  };
  Labels labels;
  for (const std::string& piece : pieces) {
    if (!labels.empty() && labels.back().size() < longest_label &&
        continues(labels.back(), piece)) {
      (labels.back() += separator) += piece;
    } else {
      labels.push_back(piece);
    }
  }
  return labels;
}

/// Splits a line where it has two spaces or more, so that labels may have single ones.
Labels split_at_wide_gaps(std::string_view line) {
  Labels labels;
  for (line = trimmed(line); !line.empty();) {
    const std::size_t gap = std::min(line.find("  "), line.size());
    labels.emplace_back(line.substr(0, gap));
    line = trimmed(line.substr(gap));
  }
  return labels;
}

/// Takes off the columns' numbers, if each label begins with its own, as in "1:x 2:y" or "[1]=x".
Labels without_numbers(const Labels& labels) {
  Labels bare;
  for (std::string_view label : labels) {
    if (label.starts_with('[') || label.starts_with('(')) label.remove_prefix(1);
    const std::string number = std::to_string(bare.size() + 1);
    const std::size_t start = label.find_first_not_of("]):=._ ", number.size());
    if (!label.starts_with(number) || start == number.size() || start == std::string_view::npos) {
      return labels;
    }
    bare.emplace_back(label.substr(start));
  }
  return bare;
}

/// Gives each component a label, where the last one names a whole vector, as in Ansys's
/// `X, Y, Z, Vector data "B"`.
Labels with_components(Labels labels, std::size_t width) {
  const std::string last = labels.back();
  const std::string words = lower_case(last);
  const auto rank = static_cast<std::size_t>(std::ranges::count_if(labels, is_coordinate_label));
  labels.pop_back();
  if (rank > 3 || labels.size() + rank != width || is_coordinate_label(last) ||
      !(contains(words, "vector") || contains(words, "velocity"))) {
    return {};
  }
  const std::vector<std::string_view> quoted = split(last, "\"");
  const Column vector = column_of(quoted.size() == 3 ? quoted[1] : last);
  const std::string unit = vector.unit.empty() ? "" : " [" + vector.unit + ']';
  for (std::size_t i = 0; i < rank; ++i) {
    labels.push_back(fmt::format("{}_{}{}", vector.name, "xyz"[i], unit));
  }
  return labels;
}

}  // namespace

Labels labels_of(std::string_view line, char separator) {
  Cells cells;
  split_cells(line, separator, cells);
  Labels labels;
  for (const std::string_view cell : cells) {
    if (separator == ' ' && !labels.empty() && column_of(labels.back()).unit.empty()) {
      const std::string joined = fmt::format("{} {}", labels.back(), cell);
      const bool is_bracketed = cell.starts_with('[') || cell.starts_with('(');
      if ((is_bracketed && !contains(cell, "]=")) || column_of(joined).unit == cell) {
        labels.back() = joined;
        continue;
      }
    }
    labels.emplace_back(cell);
  }
  while (!labels.empty() && labels.back().empty()) labels.pop_back();
  return labels;
}

bool labels_fit(const Labels& labels, const Dialect& dialect) {
  return labels.size() >= dialect.filled && labels.size() <= dialect.numeric.size();
}

Labels coordinate_labels(std::string_view line, const Dialect& dialect) {
  const bool is_comment = row_text(line).empty();
  if (is_comment) line.remove_prefix(std::min(line.find_first_not_of(" \t#%!/"), line.size()));
  if (lower_case(line).starts_with("columns:")) line.remove_prefix(8);
  Labels misfit;
  for (const char separator : {dialect.separator, '\t', ';', ',', ' '}) {
    const Labels pieces = labels_of(line, separator);
    for (const Labels& way : {rejoined(pieces, separator), pieces,
                              separator == ' ' ? split_at_wide_gaps(line) : Labels{}}) {
      Labels labels = without_numbers(way);
      if (!names_coordinates(labels)) continue;
      if (labels_fit(labels, dialect)) return labels;
      if (Labels all = with_components(labels, dialect.filled); !all.empty()) return all;
      // A title such as "Flow in the x y plane" is not a header that is too long.
      if (!is_comment && misfit.empty() &&
          (separator != ' ' || is_coordinate_label(labels.front()) ||
           labels.size() < dialect.filled)) {
        misfit = std::move(labels);
      }
    }
  }
  return misfit;
}

// From version 10 the first line has the columns' labels in quotes. Before, it has a quantity and
// a unit for each axis, and then for the vectors.
Labels davis_labels(std::string_view line, std::size_t width) {
  const std::vector<std::string_view> pieces = split(line, "\"");
  Labels quoted;
  for (std::size_t i = 1; i < pieces.size(); i += 2) quoted.emplace_back(pieces[i]);
  if (names_coordinates(quoted)) return quoted;
  const std::string_view names = width == 4 ? "xyuv" : width == 5 ? "xyuvw" : "xyzuvw";
  if (quoted.size() < 4 || width != names.size()) return {};
  Labels labels;
  for (const char name : names) {
    labels.push_back(fmt::format("{} [{}]", name, name >= 'x' ? quoted[1] : quoted.back()));
  }
  return labels;
}

}  // namespace clabi::detail
