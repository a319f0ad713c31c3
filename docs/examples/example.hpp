#pragma once

#include <clabi/error.hpp>
#include <iostream>
#include <string_view>

/// Runs `job`, which is told whether to make its mistake, and says whether its result was right.
inline int run_example(int argc, char** argv, bool (*job)(bool)) {
  try {
    const bool right = job(argc > 1 && std::string_view(argv[1]) == "--mistake");
    std::cout << (right ? "the device and the host agree\n" : "the device and the host DISAGREE\n");
    return right ? 0 : 1;
  } catch (const clabi::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
