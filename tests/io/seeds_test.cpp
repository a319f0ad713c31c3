#include "clabi/io/seeds.hpp"

#include <locale>

#include "support/testing.hpp"

namespace clabi::testing {
namespace {

using Seeds = std::vector<Point>;

const Grid volume{.shape = {2, 2, 2}};
const Grid xz_plane{.shape = {2, 1, 2}, .origin = {0, 7, 0}};

Seeds seeds_from(std::string_view content, const Grid& grid = volume) {
  return read_seeds(ScratchFolder().write("seeds.txt", content), grid);
}

std::string npy_of(const std::string& shape, const std::vector<double>& numbers) {
  const std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': " + shape + "}\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(reinterpret_cast<const char*>(numbers.data()), 8 * numbers.size());
}

TEST_CASE("seeds are the same however their table was saved") {
  for (const std::string content : {
           "1.5,-2,3\n4,5,6e1\n",
           "  1.5  -2  3\r\n\r\n  4  5  60",
           "\xef\xbb\xbfX;Y;Z\n1,5;-2;3\n4;5;60\n",
           "Inlet seeds, run 2\nname,z [m],y [m],x [m]\n\"a, b\",3,-2,1.5\nc,60,5,4\n",
           "# x y z\n1.5 -2 3\n# the second\n4 5 60\n",
           "id,a,b,c\n7,1.5,-2,3\n9,4,5,60\n",
           ",0,1,2\n0,1.5,-2,3\n1,4,5,60\n",
           "1 1.5 -2 3\n2 4 5 60\n",
           "x,y,z\nmm,mm,mm\n1.5,-2,3\n4,5,60\n",
           "| x | y | z |\n|---|---|---|\n| 1.5 | -2 | 3 |\n| 4 | 5 | 60 |\n",
           "VARIABLES = X Y Z\nZONE I=2\n1.5 4\n-2 5\n3 60\n",
           ("# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\nFIELD f 1\nTIME 1 1 float\n7\n"
            "POINTS 2 float\n1.5 -2 3 4 5 60\n"),
           "(1.5, -2, 3)\n(4, 5, 60)\n",
           "VARIABLES = X Y Z\nZONE I=2 F=BLOCK\n1.5 4 -2 5 3 60\n",
       }) {
    CAPTURE(content);
    CHECK(seeds_from(content) == Seeds{{1.5, -2, 3}, {4, 5, 60}});
  }
}

TEST_CASE("the locale has no say in seeds") {
  struct Commas : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale(), new Commas));
  const Seeds seeds = seeds_from("1.5,2.5,3\n");
  std::locale::global(before);
  CHECK(seeds == Seeds{{1.5, 2.5, 3}});
}

TEST_CASE("seeds with two coordinates lie in the grid's plane") {
  CHECK(seeds_from("1,2\n3,4\n", xz_plane) == Seeds{{1, 7, 2}, {3, 7, 4}});
  CHECK(seeds_from("z x\n2 1\n", xz_plane) == Seeds{{1, 7, 2}});
  CHECK(seeds_from(",0,1\n0,1,2\n1,3,4\n", xz_plane) == Seeds{{1, 7, 2}, {3, 7, 4}});
  check_refusal([] { seeds_from("1,2\n"); }, {"seeds.txt", "not flat"});
  check_refusal([] { seeds_from("x,y\n1,2\n", xz_plane); }, {"no z"});
}

TEST_CASE("seeds come from NumPy arrays") {
  CHECK(seeds_from(npy_of("(2, 3)", {1, 2, 3, 4, 5, 6})) == Seeds{{1, 2, 3}, {4, 5, 6}});
  CHECK(seeds_from(npy_of("(3,)", {1, 2, 3})) == Seeds{{1, 2, 3}});
  CHECK(seeds_from(npy_of("(2, 4)", {1, 2, 3, 4, 5, 6, 7, 8}), xz_plane) ==
        Seeds{{1, 7, 5}, {2, 7, 6}, {3, 7, 7}, {4, 7, 8}});
  check_refusal([] { seeds_from(npy_of("(4,)", {1, 2, 3, 4})); }, {"(n, 3)"});
  check_refusal([] { seeds_from(npy_of("(2, 3)", {1, 2, 3})); }, {"cut short"});
}

TEST_CASE("a damaged first row of seeds does not vanish") {
  for (const std::string row : {"#N/A,#N/A", "#DIV/0!,#DIV/0!", "nan,nan", "?,?", "1m,2m"}) {
    CAPTURE(row);
    check_refusal([&] { seeds_from("x,z\n" + row + "\n1,2\n", xz_plane); }, {"line 2"});
    check_refusal([&] { seeds_from(row + "\n1,2\n", xz_plane); }, {"line 1"});
  }
  check_refusal([] { seeds_from("x,z\nlost,lost\n1,2\n", xz_plane); }, {"line 2", "'lost,lost'"});
}

TEST_CASE("a guess about a table of seeds is a warning, and columns settle it") {
  const auto warned = [](std::string_view content, std::vector<std::string> columns = {}) {
    std::string codes;
    read_seeds(ScratchFolder().write("seeds.txt", content), volume,
               {.on_message = [&](const Message& message) { codes += message.code; },
                .columns = std::move(columns)});
    return codes;
  };
  CHECK(warned("1.5,2.5,3.5\n").empty());
  CHECK(warned("0,1,2\n1.5,2.5,3.5\n") == "line_passed_over");
  CHECK(warned("x,y,z\n-,-,-\n1,2,3\n") == "line_passed_over");
  CHECK(warned("Inlet seeds of run A\n1,2,3\n").empty());
  CHECK(warned("# z, then y and x\n1 2 3\n") == "columns_guessed");
  CHECK(warned("x;y;z\n1.250;2;3\n") == "decimal_mark_unclear");
  CHECK(warned("up,north,east\n1,2,3\n") == "columns_guessed");
  CHECK(warned("up,north,east\n1,2,3\n", {"z", "y", "x"}).empty());
}

TEST_CASE("a seed is never dropped or guessed") {
  check_refusal([] { seeds_from("1,2,3\n4,5\n7,8,9\n"); }, {"seeds.txt, line 2", "3 columns"});
  check_refusal([] { seeds_from("1,2\n4,5,6\n7,8,9\n"); }, {"line 1", "3 columns"});
  check_refusal([] { seeds_from("1,2,oops\n4,5,6\n7,8,9\n"); }, {"line 1", "'oops'"});
  check_refusal([] { seeds_from("x,y,z\n1,2,3\n4,nan,6\n"); }, {"line 3", "'y' is missing"});
  check_refusal([] { seeds_from("1,5,2,5,3,5\n"); }, {"6 columns", "decimal commas"});
  check_refusal([] { seeds_from("1,5, 2,5\n"); }, {"decimal commas"});
  check_refusal([] { seeds_from("r,theta,phi\n1,4,3\n"); }, {"colatitude"});
  check_refusal([] { seeds_from("x,y,z\n"); }, {"no row of numbers"});
}

}  // namespace
}  // namespace clabi::testing
