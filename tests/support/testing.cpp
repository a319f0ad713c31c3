#include "support/testing.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>

namespace clabi::testing {

const Device& device() {
  // Never destroyed, because some drivers have shut down before static destructors run.
  static const Device* const best = new Device(Device::best());
  return *best;
}

void skip(std::string_view why) { std::cout << "SKIPPED: " << why << '\n'; }

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::temp_directory_path() /
            ("clabi-test-" + std::to_string(std::random_device{}()))) {
  std::filesystem::create_directories(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::string& name,
                                           std::string_view content) const {
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

ScopedVariable::ScopedVariable(const char* name, const std::string& value) : name_(name) {
  if (const char* before = std::getenv(name)) before_ = before;
  setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  if (before_) {
    setenv(name_, before_->c_str(), 1);
  } else {
    unsetenv(name_);
  }
}

bool runs_on(std::string_view platform) {
  return device().info().platform.find(platform) != std::string::npos;
}

std::string read_text(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace clabi::testing
