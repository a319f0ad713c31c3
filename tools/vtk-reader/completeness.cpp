// Some of VTK's readers read past the end of a file without a word, and return zeros or noise.

#include <algorithm>

#include "io/bytes/input_file.hpp"
#include "io/variables/variables.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"
#include "vtk-reader/readers.hpp"

namespace clabi::tools {
namespace {

/// The block's header is such as "FAB ((8, (...)),(8, (...)))((0,0) (7,7) (0,0)) 3". That has the
/// format of a number, the first cell, the last cell, the centring and the number of variables.
void require_whole_fab(detail::InputFile file, std::uint64_t start) {
  file.seek(start);
  const std::string header = file.line();
  const std::size_t box_start = header.rfind("((");
  if (!header.starts_with("FAB") || box_start == std::string::npos) return;
  std::vector<std::int64_t> box;
  for (const std::string_view word :
       detail::split(std::string_view(header).substr(box_start), "(), ")) {
    if (const auto number = detail::parse_integer<std::int64_t>(word)) box.push_back(*number);
  }
  if (box.size() % 3 != 1) return;
  // The byte order, which ends the format, has an entry for each byte.
  const std::uint64_t width = detail::contains(header, "(4, (") ? 4 : 8;
  auto count = static_cast<std::uint64_t>(box.back());
  for (std::size_t axis = 0, axes = box.size() / 3; axis < axes; ++axis)
    count *=
        static_cast<std::uint64_t>(box[axes + axis]) - static_cast<std::uint64_t>(box[axis]) + 1;
  file.set_binary();
  file.require(count, width, "numbers");
}

}  // namespace

void require_whole_netcdf(const std::filesystem::path& path) {
  detail::InputFile file(path);
  if (file.buffered().starts_with("CDF")) detail::open_netcdf_classic(std::move(file));
}

void require_whole_fluent(const std::filesystem::path& path) {
  constexpr std::uint64_t tail = 4096;
  detail::InputFile file(path);
  file.seek(file.remaining() - std::min(file.remaining(), tail));
  char last = ' ';
  while (file.remaining() > 0) {
    if (const auto c = static_cast<char>(file.get()); c != '\0' && !detail::is_space(c)) last = c;
  }
  if (last != ')') throw InputError(path.string() + " ends within a section, so it is cut short");
}

void require_whole_amrex(const std::filesystem::path& folder) {
  for (int level = 0;; ++level) {
    const std::filesystem::path own = folder / ("Level_" + std::to_string(level));
    if (!std::filesystem::exists(own / "Cell_H")) return;
    for (detail::InputFile list(own / "Cell_H"); list.remaining() > 0;) {
      const std::string line = list.line();
      const std::vector<std::string_view> words = detail::words_of(line);
      if (words.size() != 3 || words[0] != "FabOnDisk:") continue;
      require_whole_fab(detail::InputFile(own / words[1]),
                        detail::parse_integer<std::uint64_t>(words[2]).value_or(0));
    }
  }
}

}  // namespace clabi::tools
