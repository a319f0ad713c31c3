#include "support/testing.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>

#include "support/platform/path.hpp"
#include "support/platform/process.hpp"

namespace clabi::testing {

const Device& device() {
  // Never destroyed, because some drivers have shut down before static destructors run.
  static const Device* const best = new Device(Device::best());
  return *best;
}

void skip(std::string_view why) { std::cout << "SKIPPED: " << why << '\n'; }

// The name is not ASCII, so that every test with a file also tries such a path.
ScratchFolder::ScratchFolder()
    : path_(std::filesystem::temp_directory_path() /
            detail::path_of("clabi-tëst-場-" + std::to_string(std::random_device{}()))) {
  std::filesystem::create_directories(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::for_driver() const {
  return (path_.has_root_name() ? std::filesystem::proximate(path_) : path_).generic_string();
}

std::filesystem::path ScratchFolder::write(const std::string& name,
                                           std::string_view content) const {
  std::filesystem::path file = path_ / detail::path_of(name);
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

ScopedVariable::ScopedVariable(const char* name, const std::string& value) : name_(name) {
  if (const char* before = std::getenv(name)) before_ = before;
  detail::set_variable(name, value.c_str());
}

ScopedVariable::~ScopedVariable() {
  detail::set_variable(name_, before_ ? before_->c_str() : nullptr);
}

bool runs_on(std::string_view platform) {
  return device().info().platform.find(platform) != std::string::npos;
}

std::string read_text(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace clabi::testing
