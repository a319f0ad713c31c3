#include <cmath>

#include "clabi/io.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;
using namespace std::string_literals;

namespace {

const std::string header =
    "# vtk DataFile Version 3.0\ntitle\nASCII\nDATASET STRUCTURED_POINTS\n"
    "DIMENSIONS 2 1 2\nORIGIN 1 2 3\nSPACING 0.5 0 2\nPOINT_DATA 4\n";
const std::string vectors = "VECTORS wind float\n1 2 3 4 5 6\n7 8 9 1e1 +1.1E+001 1.2D1\n";

VectorField read(const std::string& text, const ReadOptions& options = {}) {
  return read_field(ScratchFolder().write("field.vtk", text), options);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

TEST_CASE("legacy VTK is read however it was saved") {
  const std::string clean = header + vectors;
  for (const std::string& text :
       {clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xef\xbb\xbf" + clean,
        replaced(replaced(clean, "0.5", "0,5"), ".2D1", ",2D1")
            .replace(clean.find("1.1E"), 3, "1,1"),
        replaced(clean, "title", "A spherical drop"), replaced(clean, "title", ""),
        replaced(clean, "title\n", ""), replaced(clean, "ASCII", "\nascii\n"),
        replaced(clean, "SPACING", "aspect_ratio"),
        header + "SCALARS p double\nLOOKUP_TABLE default\n1 2 3 4\nMETADATA\nINFORMATION 0\n\n" +
            vectors,
        header + "COLOR_SCALARS c 1\n0 1 0 1\nLOOKUP_TABLE t 1\n0 0 0 1\n" + vectors,
        header +
            "FIELD f 2\nnotes 1 2 string\na%20b\n\nwind 3 4 float\n1 2 3 4 5 6 7 8 9 10 11 12"}) {
    CAPTURE(text);
    const VectorField field = read(text);
    CHECK(field.grid().bounds().min == Point{1, 2, 3});
    CHECK(field.grid().bounds().max == Point{1.5, 2, 5});
    CHECK(field.at(1, 0, 0) == Point{4, 5, 6});
    CHECK(field.at(1, 0, 1) == Point{10, 11, 12});
  }
}

TEST_CASE("binary data is big-endian, and may begin with bytes that look like white space") {
  const VectorField field = read(
      "# vtk DataFile Version 2.0\n\nBINARY\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 1 1\n"
      "POINT_DATA 2\nVECTORS v short\n\n\x20\xff\xfe\0\3\0\4\0\5\0\6\n"s);
  CHECK(field.at(0, 0, 0) == Point{0x0a20, -2, 3});
  CHECK(field.at(1, 0, 0) == Point{4, 5, 6});
}

TEST_CASE("vectors are chosen by name, or by likelihood with a note") {
  const std::string text = header + "NORMALS n float\n0 0 1 0 0 1 0 0 1 0 0 1\n" + vectors +
                           "SCALARS u%20x int\n1 2 3 4\nSCALARS q int 1\n5 6 7 8\n";
  std::string note;
  CHECK(read(text, {.on_note = [&](const std::string& said) { note = said; }}).at(0, 0, 0) ==
        Point{1, 2, 3});
  CHECK(note == "the vectors are 'wind'; `vectors` can choose 'n' instead");
  CHECK(read(text, {.vectors = {"n"}, .vector_scale = -2}).at(0, 0, 0) == Point{0, 0, -2});
  CHECK(read(text, {.vectors = {"q", "u x", "q"}}).at(1, 0, 0) == Point{6, 2, 6});
  // The grid lies in x and z.
  CHECK(read(text, {.vectors = {"u x", "q"}}).at(1, 0, 0) == Point{2, 0, 6});
  check_refusal([&] { read(text, {.vectors = {"gust"}}); },
                {"no array 'gust'", "'wind' (3 components"});
  check_refusal([&] { read(text, {.vectors = {"q"}}); }, {"'q' does not have two or three"});
}

TEST_CASE("the likeliest vectors need not be the active ones") {
  const auto scalars = [](std::initializer_list<const char*> names) {
    std::string text;
    for (const char* name : names) text += "SCALARS "s + name + " int\n1 2 3 4\n";
    return text;
  };
  const auto chosen = [](const std::string& arrays) {
    std::string note;
    read(replaced(replaced(header, "2 1 2", "2 2 1"), "0.5 0", "1 1") + arrays,
         {.on_note = [&](const std::string& said) { note = said; }});
    return note.substr(0, note.find(';'));
  };
  CHECK(chosen(replaced(vectors, "wind", "Vorticity") + scalars({"w", "v", "u"})) ==
        "the vectors are 'u', 'v', 'w'");
  CHECK(chosen(scalars({"ux", "uy", "vx", "vy", "u", "v"})) == "the vectors are 'u', 'v'");
  CHECK(chosen(scalars({"x", "y", "s1", "s2", "Bx", "By"})) == "the vectors are 'Bx', 'By'");
}

TEST_CASE("the blanked points of an old structured grid are masked") {
  const VectorField field = read(
      "# vtk DataFile Version 2.0\n\nASCII\nDATASET STRUCTURED_GRID\nDIMENSIONS 2 1 2\n"
      "POINTS 4 float\n0 0 0 1 0 0 0 0 1 1 0 1\nBLANKING 4 unsigned_char\n1 0 1 1\nPOINT_DATA 4\n" +
      vectors);
  CHECK(field.at(0, 0, 0) == Point{1, 2, 3});
  CHECK(std::isnan(field.at(1, 0, 0)[0]));
}

TEST_CASE("a damaged legacy file is refused with its place and cause") {
  const auto refuses = [](const std::string& text, const char* place, const char* cause) {
    check_refusal([&] { read(text); }, {"field.vtk", place, cause});
  };
  const std::string clean = header + vectors;
  refuses(replaced(clean, "7 8", "7 8,5"), "line 11", "'8,5' is among decimal points");
  refuses(replaced(clean, "7 8", "7 8x"), "line 11", "after 7 comes '8x'");
  refuses(replaced(clean, "0.5 0 2", "1,500 0 2"), "line 7", "decimals or thousands");
  refuses(replaced(clean, "1.2D1", ""), "line 11", "should have 12 numbers");
  refuses(clean + "13\n", "line 12", "longer than declared");
  refuses(replaced(clean, "POINT_DATA 4", "POINT_DATA 5"), "line 8", "DIMENSIONS 2 1 2 make 4");
  refuses(replaced(clean, "2 1 2", "2 -1 2"), "line 5", "expected a count");
  refuses(replaced(clean, "float", "quad"), "line 9", "unknown type 'quad'");
  refuses(replaced(clean, "0.5 0 2", "0 0 2"), "", "spacing is 0 in x");
  refuses(replaced(clean, "STRUCTURED_POINTS", "TREE"), "line 4", "'TREE'");
  refuses(header + "SCALARS p float\n1 2 3 4", "holds no vectors", "'p' (1 component, on points)");
  refuses(replaced(replaced(replaced(clean, "ASCII", "BINARY"), "2 1 2", "2000 1000 2000"),
                   "DATA 4", "DATA 4000000000"),
          "byte", "48000000000 bytes of 'wind' should follow");
  refuses("", "", "is empty");
  check_refusal([] { read_field("no/such.vtk"); }, {"no/such.vtk", "No such file"});
}

TEST_CASE("a summary gives each array's range") {
  const ScratchFolder folder;
  const FileSummary summary = summarize_file(folder.write(
      "f.vtk", header + "SCALARS p float\n-1 nan 3 inf\nVECTORS v int\n3 4 0 0 0 1 0 0 2 0 0 2"));
  REQUIRE(summary.arrays.size() == 2);
  CHECK((summary.arrays[0].least == -1 && summary.arrays[0].greatest == 3));
  CHECK((summary.arrays[1].least == 1 && summary.arrays[1].greatest == 5));
}
