#include "harness.hpp"

// Three bytes for the shape, a line for the type, and then the file.
void clabi::fuzz::try_input(std::string_view input) {
  const std::size_t line_end = input.find('\n', 3);
  if (line_end == std::string_view::npos) return;
  const auto count = [&](std::size_t axis) -> std::size_t {
    return static_cast<unsigned char>(input[axis]);
  };
  read_all(as_file(input.substr(line_end + 1)),
           {.shape = {{count(0), count(1), count(2)}},
            .dtype = std::string(input.substr(3, line_end - 3))});
}
