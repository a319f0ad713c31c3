#include "io/lines/piece_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <vector>

#include "clabi/error.hpp"
#include "io/lines/vtp.hpp"
#include "support/message.hpp"
#include "support/platform/path.hpp"

namespace clabi::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t tag_digits = 8;

std::string piece_stem(const fs::path& index) {
  std::string stem = index.stem().string().substr(0, 200);
  const auto is_awkward = [](char c) {
    return (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && c != '-' &&
           c != '.';
  };
  std::ranges::replace_if(stem, is_awkward, '_');
  return stem + '-';
}

constexpr std::string_view piece_start = "<Piece Source=\"";

std::string piece_element(const fs::path& piece) {
  return fmt::format("{}{}\"/>", piece_start, piece.filename().string());
}

}  // namespace

// A copy of another index names that one's pieces, which have another stem and so are left alone.
std::vector<fs::path> pieces_named_in(const fs::path& index) {
  const std::size_t tag_place = piece_start.size() + piece_stem(index).size();
  std::vector<fs::path> pieces;
  std::ifstream file(index);
  for (std::string line; std::getline(file, line);) {
    const std::string tag = line.substr(std::min(tag_place, line.size()), tag_digits);
    if (tag.find_first_not_of("0123456789abcdef") != std::string::npos) continue;
    const fs::path piece = piece_path(index, tag, pieces.size());
    if (line == piece_element(piece)) pieces.push_back(piece);
  }
  return pieces;
}

std::string new_piece_tag() { return fmt::format("{:0{}x}", std::random_device{}(), tag_digits); }

fs::path piece_path(const fs::path& index, std::string_view tag, std::size_t piece) {
  return index.parent_path() / path_of(fmt::format("{}{}_{}.vtp", piece_stem(index), tag, piece));
}

void commit_piece_index(OutputFile& file, const fs::path& path, std::string_view tag,
                        std::size_t pieces, std::string_view arrays) {
  file.write(fmt::format("{}<PPolyData GhostLevel=\"0\">\n{}", vtk_xml_start("PPolyData"), arrays));
  std::error_code error;
  for (std::size_t i = 0; i < pieces; ++i) {
    const fs::path piece = piece_path(path, tag, i);
    if (!fs::exists(piece, error)) {
      throw InputError(failure(
          "folder_not_shared",
          "{} was written where the first process cannot see it; choose a folder that all share",
          piece.string()));
    }
    file.write(piece_element(piece) + '\n');
  }
  file.write("</PPolyData>\n</VTKFile>\n");
  const std::vector<fs::path> old_pieces = pieces_named_in(path);
  file.commit();
  for (const fs::path& old : old_pieces) fs::remove(old, error);
}

}  // namespace clabi::detail
