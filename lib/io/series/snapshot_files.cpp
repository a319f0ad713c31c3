#include "io/series/snapshot_files.hpp"

#include <algorithm>
#include <fstream>

#ifdef CLABI_HAS_JSON
#include <nlohmann/json.hpp>
#endif

#include "clabi/error.hpp"
#include "io/bytes/about_file.hpp"
#include "io/fields/named_files.hpp"
#include "support/message.hpp"
#include "support/parse_number.hpp"
#include "support/platform/path.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// The runs of letters and of digits in a name, in turn.
using NameParts = std::vector<std::pair<std::string, double>>;

/// With `has_fractions`, 0.25 is one number and not two.
NameParts name_parts(const std::filesystem::path& path, bool has_fractions) {
  constexpr const char* digits = "0123456789";
  const std::string name = (path.parent_path() / path.stem()).string();
  NameParts parts;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t first = std::min(name.find_first_of(digits, at), name.size());
    std::size_t end = std::min(name.find_first_not_of(digits, first), name.size());
    if (has_fractions && name[end] == '.' && name.find_first_of(digits, end) == end + 1)
      end = std::min(name.find_first_not_of(digits, end + 1), name.size());
    parts.emplace_back(name.substr(at, first - at),
                       parse_number(name.substr(first, end - first)).value_or(0));
    at = end;
  }
  return parts;
}

Paths in_natural_order(Paths paths, bool has_fractions) {
  std::ranges::stable_sort(paths, {},
                           [&](const auto& path) { return name_parts(path, has_fractions); });
  return paths;
}

/// Gives the step between two names that differ in just one number, and else 0.
double step_between(const NameParts& one, const NameParts& next) {
  const auto [a, b] = std::ranges::mismatch(one, next);
  if (a == one.end() || b == next.end() || !std::equal(a + 1, one.end(), b + 1, next.end()))
    return 0;
  return b->second - a->second;
}

std::vector<Message> doubts_of_names(const Paths& paths) {
  const auto name = [&](std::size_t i) { return quote(paths[i].filename().string()); };
  if (paths != in_natural_order(paths, true)) {
    return {warning("order_guessed",
                    "the names are ordered by their whole numbers, so that 0.5 comes before 0.25; "
                    "if they hold fractions, give all as many digits")};
  }
  std::vector<double> steps;
  for (std::size_t i = 1; i < paths.size(); ++i)
    steps.push_back(step_between(name_parts(paths[i - 1], true), name_parts(paths[i], true)));
  if (steps.empty()) return {};
  const auto [least, most] = std::ranges::minmax_element(steps);
  if (*least <= 0 || *most < 1.5 * *least) return {};
  const auto i = static_cast<std::size_t>(most - steps.begin());
  return {warning("snapshot_gap",
                  "the numbers jump from {} to {}, so a snapshot may be missing; the two are taken "
                  "to be one step of time apart",
                  name(i), name(i + 1))};
}

SnapshotFiles listed_files([[maybe_unused]] const std::filesystem::path& list,
                           [[maybe_unused]] const ReadOptions& options) {
#ifdef CLABI_HAS_JSON
  SnapshotFiles files;
  NamedFiles named(list, options);
  std::ifstream text(list, std::ios::binary);
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    for (const nlohmann::json& entry : json.at("files")) {
      const std::filesystem::path path =
          list.parent_path() / path_of(entry.at("name").get<std::string>());
      if (std::error_code unknown; !std::filesystem::exists(path, unknown)) {
        throw InputError(failure("no_such_file", "snapshot {} is missing; it belongs at {}",
                                 files.paths.size(), printable(path.string())));
      }
      files.paths.push_back(named.add(path).path);
      files.times.push_back(entry.at("time").get<double>());
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(failure(
        "malformed_file", "it must be JSON whose \"files\" each have a \"name\" and a \"time\": {}",
        printable(error.what())));
  }
  if (files.paths.empty()) throw InputError(failure("malformed_file", "it lists no files"));
  return files;
#else
  throw InputError(failure("library_missing",
                           "a .series needs nlohmann-json (Debian and Ubuntu: nlohmann-json3-dev), "
                           "and clabi was built without it"));
#endif
}

}  // namespace

bool is_series_list(const FileHead& head) {
  return head.text.starts_with('{') &&
         (head.path.extension() == ".series" || contains(head.text, "\"file-series-version\""));
}

std::optional<SnapshotFiles> snapshot_files(const Paths& paths, const ReadOptions& options) {
  std::error_code unknown;
  if (paths.size() == 1 && std::filesystem::is_regular_file(paths[0], unknown) &&
      std::filesystem::file_size(paths[0], unknown) > 0 &&
      about_file(paths[0], [&] { return is_series_list(FileHead(paths[0])); })) {
    if (options.on_file) options.on_file(paths[0]);
    return about_file(paths[0], [&] { return listed_files(paths[0], options); });
  }
  if (!options.series || paths.size() < 2) return std::nullopt;
  SnapshotFiles files{in_natural_order(paths, false)};
  files.doubts = doubts_of_names(files.paths);
  if (options.on_file) std::ranges::for_each(files.paths, options.on_file);
  return files;
}

}  // namespace clabi::detail
