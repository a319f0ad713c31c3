#pragma once

// What clabi-streamlines asks of clabi-vtk-reader, and the answer. Each is a list of words, with a
// zero byte after every word.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace clabi::tools {

inline std::string packed(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(word).push_back('\0');
  return text;
}

inline std::vector<std::string> unpacked(const std::string& text) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < text.size(); at += words.back().size() + 1)
    words.emplace_back(text.c_str() + at);
  return words;
}

struct ConversionRequest {
  static ConversionRequest from(const std::string& text) {
    const std::vector<std::string> words = unpacked(text);
    ConversionRequest request{words.at(0), words.at(1), {}, {}};
    if (!words.at(2).empty()) request.time = std::stoull(words[2]);
    request.files.assign(words.begin() + 3, words.end());
    return request;
  }

  std::string text() const {
    std::vector<std::string> words{reader, output.string(), time ? std::to_string(*time) : ""};
    for (const std::filesystem::path& file : files) words.push_back(file.string());
    return packed(words);
  }

  /// As Format::vtk_reader names it.
  std::string reader;
  /// A .vtm. Its blocks are written beside it, with names that begin as its own does.
  std::filesystem::path output;
  /// The default is the last. For one past the last, nothing is written.
  std::optional<std::size_t> time;
  std::vector<std::filesystem::path> files;
};

struct ConversionAnswer {
  static ConversionAnswer from(const std::string& text) {
    const std::vector<std::string> words = unpacked(text);
    ConversionAnswer answer{{}, {words.begin() + 1, words.end()}};
    std::istringstream numbers(words.at(0));
    for (double time = 0; numbers >> time;) answer.times.push_back(time);
    return answer;
  }

  std::string text() const {
    std::ostringstream numbers;
    numbers.precision(17);
    for (const double time : times) numbers << time << ' ';
    return packed({numbers.str()}) + packed(warnings);
  }

  /// It is empty if the files have no times.
  std::vector<double> times;
  std::vector<std::string> warnings;
};

}  // namespace clabi::tools
