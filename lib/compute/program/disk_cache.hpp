#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clabi::detail {

/// A cache on disk whose keys and values are lists of strings. It never throws: after any failure,
/// an entry is just missing.
class DiskCache {
 public:
  using Fields = std::vector<std::string>;

  /// Uses CLABI_CACHE_DIR, or else the user's cache folder. An empty CLABI_CACHE_DIR keeps nothing.
  DiskCache();

  std::optional<Fields> find(const Fields& key) const;
  bool can_store() const;
  void store(const Fields& key, const Fields& value) const;

 private:
  std::filesystem::path path_of(const std::string& packed_key) const;
  void prune() const;

  std::filesystem::path folder_;
};

}  // namespace clabi::detail
