#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clabi::detail {

/// Lists of strings on disk. It is disposable: whatever goes wrong, an entry is merely missing.
class DiskCache {
 public:
  using Fields = std::vector<std::string>;

  /// In CLABI_CACHE_DIR, or else the user's cache folder. An empty CLABI_CACHE_DIR keeps nothing.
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
