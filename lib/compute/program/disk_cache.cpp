// An entry is a checksum, the whole key and the value. The name of its file is only a hint, so a
// collision of hashes cannot give a wrong answer.

#include "compute/program/disk_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

#include "support/parse_number.hpp"
#include "support/platform/process.hpp"

namespace clabi::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_bytes = std::uintmax_t{256} << 20U;
constexpr const char* extension = ".clabi";

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

std::string pack(const DiskCache::Fields& fields) {
  std::string packed;
  for (const std::string& field : fields) packed += fmt::format("{}\n{}", field.size(), field);
  return packed;
}

std::optional<DiskCache::Fields> unpack(std::string_view packed) {
  DiskCache::Fields fields;
  while (!packed.empty()) {
    const std::size_t digits = packed.find('\n');
    const auto size = parse_integer<std::size_t>(packed.substr(0, digits));
    if (digits == std::string_view::npos || !size || *size >= packed.size() - digits)
      return std::nullopt;
    packed.remove_prefix(digits + 1 + fields.emplace_back(packed.substr(digits + 1, *size)).size());
  }
  return fields;
}

fs::path default_folder() {
  if (const auto chosen = path_in_variable("CLABI_CACHE_DIR")) return *chosen;
  const fs::path caches = user_cache_folder();
  return caches.empty() ? caches : caches / "clabi";
}

}  // namespace

DiskCache::DiskCache() : folder_(default_folder()) {}

fs::path DiskCache::path_of(const std::string& packed_key) const {
  return folder_ / (digest(packed_key) + extension);
}

std::optional<DiskCache::Fields> DiskCache::find(const Fields& key) const {
  if (folder_.empty()) return std::nullopt;
  const std::string packed_key = pack(key);
  std::ostringstream content;
  content << std::ifstream(path_of(packed_key), std::ios::binary).rdbuf();
  const std::optional<Fields> entry = unpack(content.str());
  if (!entry || entry->size() != 3 || (*entry)[1] != packed_key ||
      (*entry)[0] != digest((*entry)[2])) {
    return std::nullopt;
  }
  return unpack((*entry)[2]);
}

bool DiskCache::can_store() const {
  if (folder_.empty()) return false;
  std::error_code error;
  // Entries are code that will be run, so only the user may use a folder that clabi makes.
  if (fs::create_directories(folder_, error)) fs::permissions(folder_, fs::perms::owner_all, error);
  return !write_refusal(folder_);
}

void DiskCache::store(const Fields& key, const Fields& value) const {
  if (!can_store()) return;
  std::error_code error;
  const std::string packed_key = pack(key);
  const std::string packed_value = pack(value);
  // A rename shows other processes a whole entry or none.
  const fs::path draft = folder_ / fmt::format("draft-{:08x}{}", std::random_device{}(), extension);
  std::ofstream file(draft, std::ios::binary);
  file << pack({digest(packed_value), packed_key, packed_value});
  file.close();
  if (file) fs::rename(draft, path_of(packed_key), error);
  fs::remove(draft, error);
  prune();
}

void DiskCache::prune() const {
  struct Entry {
    fs::file_time_type written;
    std::uintmax_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator each(folder_, error), end; !error && each != end;
       each.increment(error)) {
    std::error_code vanished;
    Entry entry{each->last_write_time(vanished), each->file_size(vanished), each->path()};
    if (!vanished && entry.path.extension() == extension) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, std::greater{}, &Entry::written);
  std::uintmax_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.size;
    if (total > most_bytes) fs::remove(entry.path, error);
  }
}

}  // namespace clabi::detail
