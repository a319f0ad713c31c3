#pragma once

// The higher-order cells, with their nodes where VTK 9.7's GetParametricCoords() puts them.

#include <sstream>
#include <string>
#include <vector>

#include "field/point_arithmetic.hpp"

namespace clabi::testing {

struct ReferenceShape {
  int linear_type;
  std::size_t corners;
  /// The volume or the area, if the edges along the axes have length 1.
  double size;
};

struct ReferenceCell {
  /// The edges along the axes have the length `width`.
  std::vector<Point> nodes() const {
    using namespace detail::point_arithmetic;
    std::vector<Point> all;
    std::istringstream words(text);
    for (std::string word; all.size() < count && words >> word;) {
      const auto digit = [&](std::size_t i) { return static_cast<double>(word[i] - '0'); };
      if (word[0] != 'm') {
        all.push_back({digit(0), digit(1), digit(2)});
        continue;
      }
      Point sum{};
      for (const char node : word.substr(1)) sum = sum + all[static_cast<std::size_t>(node - '0')];
      all.push_back(1 / static_cast<double>(word.size() - 1) * sum);
    }
    return all;
  }

  int type;
  std::size_t count;
  ReferenceShape shape;
  double width;
  /// A word is a node's x, y and z, or else an m and the nodes of which it is the mean.
  std::string text;
};

inline std::vector<ReferenceCell> reference_cells() {
  const ReferenceShape triangle{5, 3, 1 / 2.0};
  const ReferenceShape quad{9, 4, 1};
  const ReferenceShape tetrahedron{10, 4, 1 / 6.0};
  const ReferenceShape hexahedron{12, 8, 1};
  const ReferenceShape wedge{13, 6, 1 / 2.0};
  const ReferenceShape pyramid{14, 5, 1 / 3.0};
  const std::string triangle7 = "000 200 020 100 110 010 m012";
  const std::string quad9 = "000 200 220 020 100 210 120 010 110";
  const std::string tetrahedron15 =
      "000 200 020 002 100 110 010 001 101 011 m012 m013 m123 m023 m0123";
  const std::string hexahedron27 =
      "000 200 220 020 002 202 222 022 100 210 120 010 102 212 122 012 001 201 221 021 011 211 101 "
      "121 110 112 111";
  const std::string wedge15 = "000 200 020 002 202 022 100 110 010 102 112 012 001 201 021 ";
  // VTK's parameters for a pyramid are those of a cube, so these are the places that they stand
  // for.
  const std::string pyramid19 =
      "000 400 440 040 224 200 420 240 020 112 312 332 132 220 m014 m124 m234 m304 221";
  return {
      {22, 6, triangle, 2, triangle7},
      {34, 7, triangle, 2, triangle7},
      {69, 3, triangle, 2, triangle7},
      {69, 7, triangle, 2, triangle7},
      {69, 21, triangle, 5,
       "000 500 050 100 200 300 400 410 320 230 140 040 030 020 010 110 310 130 210 220 120"},
      {23, 8, quad, 2, quad9},
      {28, 9, quad, 2, quad9},
      {30, 6, quad, 2, "000 200 220 020 100 120"},
      {70, 16, quad, 3, "000 300 330 030 100 200 310 320 130 230 010 020 110 210 120 220"},
      {24, 10, tetrahedron, 2, tetrahedron15},
      {71, 15, tetrahedron, 2, tetrahedron15},
      {71, 56, tetrahedron, 5,
       "000 500 050 005 100 200 300 400 410 320 230 140 040 030 020 010 001 002 003 004 401 302 "
       "203 104 041 032 023 014 101 301 103 201 202 102 131 113 311 122 212 221 011 013 031 012 "
       "022 021 110 130 310 120 220 210 111 211 121 112"},
      {25, 20, hexahedron, 2, hexahedron27},
      {33, 24, hexahedron, 2, hexahedron27},
      {29, 27, hexahedron, 2, hexahedron27},
      {72, 8, hexahedron, 2, hexahedron27},
      {72, 27, hexahedron, 2, hexahedron27},
      {72, 64, hexahedron, 3,
       "000 300 330 030 003 303 333 033 100 200 310 320 130 230 010 020 103 203 313 323 133 233 "
       "013 023 001 002 301 302 331 332 031 032 011 021 012 022 311 321 312 322 101 201 102 202 "
       "131 231 132 232 110 210 120 220 113 213 123 223 111 211 121 221 112 212 122 222"},
      {31, 12, wedge, 2, wedge15},
      {26, 15, wedge, 2, wedge15},
      {32, 18, wedge, 2, wedge15 + "101 111 011"},
      {73, 21, wedge, 2, wedge15 + "m012 m345 101 111 011 m012345"},
      {73, 75, wedge, 4,
       "000 400 040 004 404 044 100 200 300 310 220 130 030 020 010 104 204 304 314 224 134 034 "
       "024 014 001 002 003 401 402 403 041 042 043 110 210 120 114 214 124 101 201 301 102 202 "
       "302 103 203 303 311 221 131 312 222 132 313 223 133 031 021 011 032 022 012 033 023 013 "
       "111 211 121 112 212 122 113 213 123"},
      {27, 13, pyramid, 4, pyramid19},
      {37, 19, pyramid, 4, pyramid19},
  };
}

}  // namespace clabi::testing
