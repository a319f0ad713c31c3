#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clabi/field/mesh.hpp"
#include "clabi/io/read.hpp"
#include "field/series/source_times.hpp"
#include "io/bytes/text_file.hpp"
#include "support/message.hpp"

namespace clabi::detail {

inline constexpr std::size_t most_columns = 4096;

struct Column {
  /// The column's heading, as the file has it. Empty if it has none.
  std::string label;
  /// The label without its unit.
  std::string name;
  std::string unit;
  bool is_numeric = true;
  Centering centering = Centering::points;
  /// The error for the column's first cell that is not a number. It matters only if the column is
  /// used.
  std::optional<Message> fault{};
};

/// A line of a table's file that is read neither as a row nor as the header.
struct UnreadLine {
  std::uint64_t number = 0;
  std::string text;
};

/// Cells whose points are a table's rows, as an UnstructuredGrid lists them.
struct ListedCells {
  std::vector<CellType> types;
  std::vector<std::uint64_t> offsets;
  std::vector<std::uint32_t> connectivity;
};

/// Takes a row's values, and the row's line number for messages.
using RowVisitor = std::function<void(std::span<const double> values, std::uint64_t line)>;

/// Rows of numbers. Those of a large table stay in the file, which is read again for each scan.
class Table {
 public:
  virtual ~Table() = default;

  /// Visits each row's values in the `wanted` columns, which have one centering. Missing ones are
  /// NaN. Throws InputError at a cell that is not a number.
  void scan(std::span<const std::size_t> wanted, const RowVisitor& visit);

  /// Reads the cells of a table that `has_elements`.
  virtual ListedCells read_elements() { return {}; }

  /// Replaces the header, if any labels are given. Throws InputError unless each column has one.
  void name_columns(std::span<const std::string> labels);

  bool has_header() const;
  /// The column's label, or else its number from 1, for a message.
  std::string title_of(std::size_t column) const;
  /// Puts the file and the line before a message.
  Message at_line(std::uint64_t line, const Message& message) const;
  /// Throws InputError.
  [[noreturn]] void fail(std::uint64_t line, const Message& cause) const;
  [[noreturn]] void fail(std::uint64_t line, std::string_view cause) const {
    fail(line, failure("bad_table", "{}", cause));
  }

  std::string file;
  /// What messages call a row's place: a line of text, or a row of an array.
  std::string_view line_word = "line";
  std::vector<Column> columns;
  /// Where the file declares that its rows are a structured grid: the counts, fastest first.
  std::optional<std::array<std::size_t, 3>> ordered_shape;
  /// The file declares that its rows are the nodes of finite elements.
  bool has_elements = false;
  /// The cells that the file declares have three dimensions.
  bool fills_a_volume = false;
  /// The points must stay just as they are given, so that they meet those of the other blocks.
  bool is_one_of_blocks = false;
  /// The file's writer marks missing vectors with zeros.
  bool zero_is_missing = false;
  /// The dimensions that rows or zones were selected from, with their sizes.
  std::map<std::string, std::size_t> dimensions;
  SourceTimes times;
  /// The error for a header that names the coordinates, but does not fit the rows.
  std::optional<Message> header_fault;
  /// The line above the rows of a table with no header. It may be one that was not understood.
  std::optional<UnreadLine> title;
  /// A line before the first sound row that may be a damaged one.
  std::optional<UnreadLine> doubtful_row;
  /// Notes and warnings for the caller. A scan may add more.
  std::vector<Message> messages;

 protected:
  /// As `scan`, but a cell that is not a number goes through `faulty_cell`.
  virtual void read_rows(std::span<const std::size_t> wanted, const RowVisitor& visit) = 0;
  /// Keeps the first fault of each column, and returns NaN.
  double faulty_cell(std::size_t column, std::uint64_t line, std::string_view cell,
                     char decimal_mark);
  /// Lets a small table be parsed once and held.
  void expect_at_most(std::uint64_t numbers);

 private:
  void hold_all();

  /// Past this many scans most columns are wanted, and a scan for each would take quadratic time.
  std::size_t scans_before_holding_ = 16;
  /// The values of each column, once they are held.
  std::vector<std::vector<double>> held_;
  std::vector<std::uint64_t> held_lines_;
};

/// Opens Tecplot ASCII or delimited text, as the content shows.
std::unique_ptr<Table> open_text_table(InputFile file, const ReadOptions& options);

std::unique_ptr<Table> open_delimited(TextFile text, const ReadOptions& options);

}  // namespace clabi::detail
