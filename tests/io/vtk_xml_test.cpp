// VTK's own encodings are tested against VTK, in tests/tools.

#include "clabi/io.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

std::string piece(const std::string& extent, const std::string& attributes,
                  const std::string& data) {
  return "<Piece Extent='" + extent + "'><PointData><DataArray Name='v' NumberOfComponents='3' " +
         attributes + ">" + data + "</DataArray></PointData></Piece>\n";
}

std::string ascii(const std::string& extent, const std::string& data) {
  return piece(extent, "type='Float32' format='ascii'", data);
}

std::string base64(const std::string& data) {
  return piece("-1 1 0 0 0 0", "type='Int8' format='binary'", data);
}

VectorField read_pieces(const std::string& pieces, const std::string& root = "") {
  return read_field(ScratchFolder().write(
      "field.vti",
      "<VTKFile type='ImageData' " + root +
          ">\n<ImageData WholeExtent='-1 1 0 0 0 0' Origin='10 0 0' Spacing='2 1 1'>\n" + pieces +
          "</ImageData></VTKFile>"));
}

}  // namespace

TEST_CASE("image data is read from pieces, and from base64 in either form") {
  for (const std::string& pieces :
       {ascii("-1 1 0 0 0 0", "<InformationKey><Value>5</Value></InformationKey>1 2 3 4 5 6 7 8 9"),
        ascii("0 1 0 0 0 0", "4 5 6 7 8 9") + ascii("-1 0 0 0 0 0", "1 2 3 4 5 6"),
        base64("\n CQAAAAECAwQF\r\n BgcICQ==\n"), base64("CQAAAA==AQIDBAUGBwgJ")}) {
    CAPTURE(pieces);
    const VectorField field = read_pieces(pieces);
    CHECK(field.grid().origin == Point{8, 0, 0});
    CHECK(field.at(0, 0, 0) == Point{1, 2, 3});
    CHECK(field.at(2, 0, 0) == Point{7, 8, 9});
  }
}

TEST_CASE("damaged image data is refused with its place and cause") {
  const auto refuses = [](const std::string& pieces, const char* cause, const char* root = "") {
    check_refusal([&] { read_pieces(pieces, root); }, {"field.vti, line", cause});
  };
  refuses(ascii("-1 1 0 0 0 0", "1 2 3 4 5 6 7 8"), "after 8 comes the end");
  refuses(ascii("-1 1 0 0 0 0", "1 2 3 4 5 6 7 8 9 10"), "more than the 9 numbers");
  refuses(ascii("-1 0 0 0 0 0", "1 2 3 4 5 6"), "no Piece holds");
  refuses(ascii("-1 2 0 0 0 0", "1"), "outside WholeExtent");
  refuses(ascii("-1 1 0 0", "1"), "needs 6 numbers");
  refuses(base64("CAAAAAECAwQFBgcI"), "holds 8 bytes");
  refuses(base64("CQAAAAECAw"), "ends too soon");
  refuses(base64("AQAAAAkAAAAJAAAABAAAAA==AQIDBA=="), "block 1 of 'v' is damaged",
          "compressor='vtkZLibDataCompressor'");
  refuses(base64("AQ=="), "'zip' is none of VTK's", "compressor='zip'");
  refuses(piece("-1 1 0 0 0 0", "type='Int8' format='appended' offset='0'", ""), "no AppendedData");
  refuses("<Piece>", "XML is damaged");
  refuses("", "no Piece");
}
