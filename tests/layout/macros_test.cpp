#include "compute/source/macros.hpp"

#include "support/testing.hpp"

using namespace clabi::detail;

namespace {

void check_expansion(std::string_view source, std::string_view expected) {
  MacroExpander macros;
  CHECK_MESSAGE((macros.expand(tokenize(source)) == tokenize(expected)), std::string(source));
}

}  // namespace

TEST_CASE("macros expand by the rules of C") {
  check_expansion("#define A 1\nA\n#undef A\nA", "1 A");
  check_expansion("#define F (x) x\nF(1)", "(x) x(1)");
  check_expansion("#define F(x, y) y \\\n - x\nF((1, 2), F(3, 4)) F", "4 - 3 - (1, 2) F");
  check_expansion("#define G F\n#define F() 0\nG() G()", "0 0");
  check_expansion("#define A B\n#define B A + 1\nA", "A + 1");
  check_expansion("#define F(x, ...) g(__VA_ARGS__, x)\nF(1, 2, 3)", "g(2, 3, 1)");
}

TEST_CASE("## joins arguments as they were written") {
  check_expansion("#define T f\n#define J(a, b) a##b\n#define K(a, b) J(a, b)\nJ(x, T) K(x, T)",
                  "xT xf");
  check_expansion("#define J(a, b, c) z a ## b ## c\nJ(, y, ) J(x, , y)", "z y z xy");
}
