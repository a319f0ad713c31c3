#include "clabi/compute.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

enum class Pace : std::int32_t { slow, fast, exact };
struct Walk {
  Pace pace;
  float length;
};

void build_walk(const std::string& declarations, const std::string& body = "",
                const ProgramOptions& options = {}) {
  Kernel<Walk, Buffer<int>>(
      device(), declarations + "\nkernel void k(Walk w, global int* out) {" + body + "}", "k",
      options);
}

void refuses_walk(const std::string& declarations, const std::string& body = "",
                  const ProgramOptions& options = {}) {
  CAPTURE(declarations);
  check_refusal<LayoutError>([&] { build_walk(declarations, body, options); },
                             {"Pace::slow is 0 on the host", "is 1 on the device"});
}

}  // namespace

TEST_CASE("a hand-written enum in another order than the host's is refused") {
  const std::string walk = "typedef struct { Speed pace; float length; } Walk;";
  CHECK_NOTHROW(build_walk("typedef enum { S_SLOW, S_FAST, S_EXACT } Speed;" + walk, "",
                           {.hand_written = true}));
  refuses_walk("typedef enum { S_FAST, S_SLOW, S_EXACT } Speed;" + walk, "",
               {.hand_written = true});
  check_refusal<LayoutError>(
      [] {
        Kernel<Pace>(device(),
                     "typedef enum { Slow, Fast, Exact = 1 << 2 } P; kernel void k(P p) {}", "k");
      },
      {"Pace::exact is 2 on the host, and Exact is 4 on the device"});
}

TEST_CASE("beside a generated struct, an enum is known by its names or by its use") {
  refuses_walk("enum { fast, slow, exact };");
  refuses_walk("enum { PACE_FAST, PACE_SLOW, PACES };");
  refuses_walk("enum Pace { kNone, kSlow };");
  refuses_walk("", "enum { M_FAST, M_SLOW }; *out = w.pace == M_FAST;");
  refuses_walk("enum { M_FAST, M_SLOW };", "switch (w.pace) { case M_FAST: *out = 1; }");
}

TEST_CASE("an enum is found through includes and macros, in the branch that is taken") {
  const ScratchFolder folder;
  folder.write("pace.h", R"(#pragma once
    #ifdef SWAPPED
    #define PACES(X) X(FAST) X(SLOW)
    #else
    #define PACES(X) X(SLOW) X(FAST)
    #endif
    #define ITEM(name) PACE_##name,
    enum { PACES(ITEM) };)");
  const std::string flags = "-I " + folder.for_driver();
  CHECK_NOTHROW(build_walk("#include \"pace.h\"", "", {.flags = flags}));
  refuses_walk("#include \"pace.h\"", "", {.flags = flags + " -DSWAPPED"});
}

TEST_CASE("an unrelated enum may have similar names") {
  CHECK_NOTHROW(build_walk(
      "enum { FLAG_SLOW = 1, FLAG_FAST = 2, FLAG_EXACT = 4 }; enum Search { exact, fuzzy };",
      "*out = w.pace == 1 ? FLAG_FAST : exact;"));
}
