#include "clabi/io/seeds.hpp"

#include "harness.hpp"

void clabi::fuzz::try_input(std::string_view input) {
  read_seeds(as_file(input), Grid{.shape = {2, 2, 1}});
}
