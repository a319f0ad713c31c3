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

struct Surface {
  float colour[3];
  char tag;
  Spring springs[2][5000];
  std::array<short, 3> counts;
  float3 last[1];
};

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

TEST_CASE("a C array is one member, of any rank and length") {
  const Layout& layout = layout_of<Surface>();
  REQUIRE(member_names(layout) ==
          std::vector<std::string>{"colour", "tag", "springs", "counts", "last"});
  CHECK(layout.members[0].layout.length == 3);
  CHECK(layout.members[1].offset == offsetof(Surface, tag));
  CHECK(layout.members[2].layout.size == sizeof(Surface::springs));
  CHECK(layout.members[2].layout.members[0].layout.length == 5000);
  CHECK(layout.members[4].offset == offsetof(Surface, last));
  CHECK(layout.members[4].layout.kind == Layout::Kind::array);
}

TEST_CASE("a declaration leaves padding to the compiler") {
  CHECK(opencl_declarations<Spring>() == R"(typedef struct __attribute__((aligned(16))) Spring {
  float stiffness;
  float3 rest;
  uint steps;
} Spring;
)");
}

TEST_CASE("overlapping members become a union, and a gap that no alignment makes is padding") {
  const Layout& word = layout_of<int>();
  const Layout overlaid{.kind = Layout::Kind::structure,
                        .size = 16,
                        .alignment = 8,
                        .name = "U",
                        .members = {{"low", 0, word},
                                    {"whole", 0, layout_of<std::int64_t>()},
                                    {"high", 4, word},
                                    {"last", 12, word}}};
  CHECK(opencl_declarations({overlaid}).ends_with(R"(typedef struct __attribute__((aligned(8))) U {
  union {
    struct {
      int low;
      int high;
    };
    long whole;
  };
  uchar clabi_padding_0[4] CLABI_PADDING;
  int last;
} U;
)"));
}

TEST_CASE("reflection gives an enum's names and values") {
  using Enumerators = std::vector<Enumerator>;
  enum Plain { first, second, far = 1000 };
  enum class Signed : std::int8_t { up = 127, down = -128 };
  enum class Flags : std::uint32_t { none, high = 1U << 31U };
  CHECK(layout_of<Plain>().enumerators == Enumerators{{"first", 0}, {"second", 1}, {"far", 1000}});
  CHECK(layout_of<Signed>().enumerators == Enumerators{{"down", -128}, {"up", 127}});
  CHECK(layout_of<Flags>().enumerators == Enumerators{{"none", 0}, {"high", 2147483648}});
  CHECK(layout_of<Flags>().name == "Flags");
  CHECK(layout_of<std::byte>().enumerators.empty());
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
