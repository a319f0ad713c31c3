#include "harness.hpp"

void clabi::fuzz::try_input(std::string_view input) { read_all(as_file(input, "<VTKFile ")); }
