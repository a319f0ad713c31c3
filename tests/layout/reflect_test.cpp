#include "clabi/layout/reflect.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "clabi/trace/parameters.hpp"
#include "support/testing.hpp"

using namespace clabi;

namespace {

struct Spring {
  float stiffness;
  float3 rest;
  std::uint32_t steps = 3;
};

#pragma pack(push, 1)
struct Tight {
  char tag;
  int value;
};
#pragma pack(pop)

namespace inner {
template <class T, int N>
struct Table {
  std::array<std::array<T, N>, 2> rows;
  Tight last;
};
}  // namespace inner

std::vector<std::string> member_names(const Layout& layout) {
  std::vector<std::string> names;
  for (const Member& member : layout.members) names.push_back(member.name);
  return names;
}

}  // namespace

TEST_CASE("reflection gives the names, offsets and sizes that the compiler uses") {
  const Layout& layout = layout_of<Spring>();
  CHECK(layout.name == "Spring");
  CHECK(layout.size == sizeof(Spring));
  CHECK(layout.alignment == alignof(Spring));
  REQUIRE(member_names(layout) == std::vector<std::string>{"stiffness", "rest", "steps"});
  CHECK(layout.members[1].offset == offsetof(Spring, rest));
  CHECK(layout.members[1].layout.length == 3);
  CHECK(layout.members[2].offset == offsetof(Spring, steps));
  CHECK(layout.members[2].layout.scalar == Scalar::u32);
}

TEST_CASE("a declaration spells out padding and alignment") {
  CHECK(opencl_declarations<Spring>() == R"(typedef struct __attribute__((aligned(16))) Spring {
  float stiffness;
  uchar clabi_padding_4[12];
  float3 rest;
  uint steps;
  uchar clabi_padding_36[12];
} Spring;
)");
}

TEST_CASE("inner structs are declared first, and once") {
  CHECK(opencl_declarations<inner::Table<unsigned short, 3>, Tight>() ==
        R"(typedef struct __attribute__((packed, aligned(1))) Tight {
  char tag;
  int value;
} Tight;
typedef struct __attribute__((aligned(2))) Table_ushort_3 {
  ushort rows[2][3];
  Tight last;
  uchar clabi_padding_17[1];
} Table_ushort_3;
)");
}

TEST_CASE("the two streamline structs have their published members and sizes") {
  CHECK(layout_of<GenerationParameters>().size == 60);
  CHECK(member_names(layout_of<GenerationParameters>()) ==
        std::vector<std::string>{"minX", "maxX", "minY", "maxY", "minZ", "maxZ", "initStepSize",
                                 "maxStepSize", "minStepSize", "maxLength", "terminationSpeed",
                                 "adaptiveUpBound", "adaptiveLowBound", "maxStepNum",
                                 "fixedTimeStep"});
  CHECK(layout_of<UniformGridInfo>().size == 76);
  CHECK(member_names(layout_of<UniformGridInfo>()) ==
        std::vector<std::string>{"originX", "originY", "originZ", "extentMinX", "extentMinY",
                                 "extentMinZ", "extentMaxX", "extentMaxY", "extentMaxZ", "spacingX",
                                 "spacingY", "spacingZ", "reciprocalSpacingX", "reciprocalSpacingY",
                                 "reciprocalSpacingZ", "reciprocalSpacingXY", "reciprocalSpacingYZ",
                                 "reciprocalSpacingZX", "reciprocalSpacingXYZ"});
}

TEST_CASE("half follows IEEE 754") {
  CHECK(half::from_float(1).bits == 0x3c00);
  CHECK(half::from_float(-2).bits == 0xc000);
  CHECK(half::from_float(65504).bits == 0x7bff);
  CHECK(half::from_float(65520).bits == 0x7c00);
  CHECK(half::from_float(0x1p-24F).bits == 1);
  CHECK(half::from_float(1 + 0x1p-11F).bits == 0x3c00);
  CHECK(half::from_float(1 + 0x3p-11F).bits == 0x3c02);
  CHECK(std::isnan(static_cast<float>(half::from_float(NAN))));
  int wrong = 0;
  for (std::uint16_t bits = 0; bits <= 0x7c00; ++bits) {
    wrong += half::from_float(static_cast<float>(half{bits})).bits != bits ? 1 : 0;
  }
  CHECK(wrong == 0);
}
