#include <future>
#include <map>

#include "clabi/compute.hpp"
#include "compute/program/disk_cache.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;
namespace fs = std::filesystem;

namespace {

struct Term {
  int value;
};

/// 1 + `value`, by a newly made kernel.
int compute(const std::string& flags = "-D VALUE=2", const std::string& header = "") {
  const Kernel<Term, Buffer<int>> kernel(
      device(), header + "\nkernel void k(Term t, global int* out) { *out = t.value + VALUE; }",
      "k", {.flags = flags});
  const Buffer<int> out(device(), 1);
  kernel(Range{1}, {1}, out);
  return out.read()[0];
}

std::map<fs::path, fs::file_time_type> entries(const ScratchFolder& folder) {
  std::map<fs::path, fs::file_time_type> found;
  for (const auto& entry : fs::directory_iterator(folder.path()))
    found[entry.path()] = entry.last_write_time();
  return found;
}

struct OwnCache {
  ScratchFolder folder;
  ScopedVariable variable{"CLABI_CACHE_DIR", folder.path().string()};
};

}  // namespace

TEST_CASE_FIXTURE(OwnCache, "a second build is served from the disk, and a changed one is not") {
  CHECK(compute() == 3);
  const auto first = entries(folder);
  CHECK(first.size() == (runs_on("Oclgrind") ? 1 : 2));
  CHECK(compute() == 3);
  CHECK(entries(folder) == first);
  CHECK(compute("-D VALUE=5") == 6);
  CHECK(compute("-D VALUE=2", "#undef VALUE\n#define VALUE 7") == 8);
}

TEST_CASE_FIXTURE(OwnCache, "a cached program's signature is still checked") {
  const char* source = "kernel void k(int n) {}";
  const Kernel<int> right(device(), source, "k");
  check_refusal<LayoutError>([&] { Kernel<float>(device(), source, "k"); }, {"(n)"});
}

TEST_CASE_FIXTURE(OwnCache, "a verdict is for one host layout") {
  struct Other {
    float value;
  };
  const char* source = "typedef struct { int value; } T; kernel void k(T t) {}";
  const Kernel<Term> right(device(), source, "k", {.hand_written = true});
  check_refusal<LayoutError>([&] { Kernel<Other>(device(), source, "k", {.hand_written = true}); },
                             {"has type float"});
}

TEST_CASE_FIXTURE(OwnCache, "a program that includes a file is never served stale") {
  const ScratchFolder headers;
  for (const int value : {2, 9}) {
    headers.write("value.h", "#define VALUE " + std::to_string(value) + "\n");
    CHECK(compute("", "#include \"" + headers.for_driver() + "/value.h\"") == 1 + value);
  }
}

TEST_CASE_FIXTURE(OwnCache, "a program with includes is kept until one of them changes") {
  const ScratchFolder headers;
  headers.write("outer.h",
                "#ifdef __cplusplus\n#include <cstdint>\n#endif\n#include \"inner.h\"\n");
  const auto included = [&] {
    return compute("-I " + headers.for_driver(), "#include \"outer.h\"");
  };
  headers.write("inner.h", "#define VALUE 2\n");
  CHECK(included() == 3);
  const auto first = entries(folder);
  // They are the verdict, the answer that no file is lacking, and the program.
  CHECK(first.size() == (runs_on("Oclgrind") ? 1 : 3));
  CHECK(included() == 3);
  CHECK(entries(folder) == first);
  headers.write("inner.h", "#define VALUE 4\n");
  CHECK(included() == 5);
}

TEST_CASE_FIXTURE(OwnCache, "a file that a macro names is never served stale") {
  const ScratchFolder headers;
  for (const int value : {2, 9}) {
    headers.write("value.h", "#define VALUE " + std::to_string(value) + "\n");
    CHECK(compute("-I " + headers.for_driver(), "#define FILE \"value.h\"\n#include FILE") ==
          1 + value);
  }
}

TEST_CASE("CLABI_DUMP_DIR gets a source that builds as it is") {
  const ScratchFolder folder;
  {
    const ScopedVariable variable("CLABI_DUMP_DIR", folder.path().string());
    compute();
  }
  const auto files = entries(folder);
  REQUIRE(files.size() == 1);
  CHECK(files.begin()->first.filename().string().starts_with("k-"));
  const std::string text = read_text(files.begin()->first);
  CHECK(text.ends_with("// Flags: -D VALUE=2\n"));
  CHECK_NOTHROW(Kernel<Term, Buffer<int>>(device(), text, "k",
                                          {.hand_written = true, .flags = "-D VALUE=2"}));
  const ScopedVariable variable("CLABI_DUMP_DIR", (folder.write("file", "") / "in").string());
  check_refusal<SystemError>([] { compute(); }, {"CLABI_DUMP_DIR"});
}

TEST_CASE_FIXTURE(OwnCache, "damaged entries are made again") {
  compute();
  for (const bool cut : {false, true}) {
    std::map<fs::path, std::string> damaged;
    for (const auto& [path, time] : entries(folder)) {
      std::string bytes = read_text(path);
      bytes[bytes.size() - 2] ^= 1;
      if (cut) bytes.resize(bytes.size() / 2);
      damaged[folder.write(path.filename().string(), bytes)] = bytes;
    }
    CHECK(compute() == 3);
    for (const auto& [path, bytes] : damaged) CHECK((read_text(path) != bytes));
  }
}

TEST_CASE("a cache that cannot be written is done without") {
  const ScratchFolder folder;
  // Not even root can make a folder inside a file.
  const ScopedVariable variable("CLABI_CACHE_DIR", (folder.write("home", "") / "cache").string());
  CHECK(compute() == 3);
}

TEST_CASE_FIXTURE(OwnCache, "with two writers, a reader sees one whole entry or the other") {
  const detail::DiskCache cache;
  const auto write = [&](char fill) {
    int torn = 0;
    for (int i = 0; i < 100; ++i) {
      cache.store({"key"}, {std::string(100'000, fill)});
      const auto found = cache.find({"key"});
      // Windows may refuse to open a file that is being replaced, which is only a miss.
      if (!found && runs_on_windows) continue;
      torn += found && found->at(0) == std::string(100'000, found->at(0)[0]) ? 0 : 1;
    }
    return torn;
  };
  auto other = std::async(std::launch::async, write, 'a');
  CHECK(write('b') == 0);
  CHECK(other.get() == 0);
  CHECK(entries(folder).size() == 1);
}
