#include "support/platform/free_memory.hpp"

#include "support/testing.hpp"

using namespace clabi::testing;

TEST_CASE("free memory is the least that the host and each control group leave") {
  if (runs_on_windows) return skip("Windows has no control groups");
  const ScratchFolder root;
  const auto put = [&](const std::string& name, std::string_view text) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    root.write(name, text);
  };
  const auto spare = [&] { return clabi::detail::free_host_memory(root.path()); };
  put("proc/meminfo", "MemTotal:  9000 kB\nMemFree:  10 kB\nMemAvailable:  8000 kB\n");
  CHECK(spare() == 8000 * 1024);

  SUBCASE("version 2") {
    put("proc/self/cgroup", "0::/job/step\n");
    put("sys/fs/cgroup/job/step/memory.max", "max\n");
    CHECK(spare() == 8000 * 1024);
    put("sys/fs/cgroup/job/memory.max", "5000\n");
    put("sys/fs/cgroup/job/memory.current", "4000\n");
    put("sys/fs/cgroup/job/memory.stat", "anon 1000\ninactive_file 2500\nactive_file 500\n");
    CHECK(spare() == 4000);
  }
  SUBCASE("version 1, in a container that sees only its own group") {
    put("proc/self/cgroup", "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "6000\n");
    CHECK(spare() == 0);
    put("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 3000\n");
    CHECK(spare() == 2000);
  }
}
