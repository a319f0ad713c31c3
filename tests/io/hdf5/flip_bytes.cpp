// clabi-flip-bytes FILE [COUNT [FIRST LAST]]
//
// Reads copies of a small file that each have one byte damaged, and prints those that crash or hang
// the reader. A byte is inverted, or has one of its bits flipped. COUNT takes a seeded sample of
// these cases, and 0 takes all. FIRST and LAST limit the bytes. The status is 1 if any case failed.
//
// A child process reads copy after copy, and is replaced only when it dies.

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include "clabi/error.hpp"
#include "clabi/io/read.hpp"

namespace {

struct Flip {
  std::size_t place;
  int bits;
};

/// The parent and its child share this.
struct Progress {
  std::size_t next;
  std::size_t refused;
};

/// Bytes deep within a run of zeros are free space, and are left out.
std::vector<Flip> flips_of(const std::string& bytes, std::size_t first, std::size_t last) {
  constexpr std::size_t reach = 16;
  std::vector<Flip> flips;
  for (std::size_t place = first; place <= last && place < bytes.size(); ++place) {
    if (bytes.find_first_not_of('\0', place - std::min(place, reach)) > place + reach) continue;
    for (const int bits : {255, 1, 2, 4, 8, 16, 32, 64, 128}) flips.push_back({place, bits});
  }
  return flips;
}

[[noreturn]] void read_copies(const std::string& copy, const std::string& bytes,
                              const std::vector<Flip>& flips, Progress& progress) {
  std::ofstream out(copy, std::ios::binary);
  out << bytes;
  const auto put = [&](std::size_t place, int byte) {
    out.seekp(static_cast<std::streamoff>(place)).put(static_cast<char>(byte)).flush();
  };
  for (; progress.next < flips.size(); ++progress.next) {
    const auto [place, bits] = flips[progress.next];
    put(place, bytes[place] ^ bits);
    // A hang is measured in processor time, so that a busy machine does not look like one.
    const itimerval limit{{}, {30, 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    try {
      clabi::read_field(copy);
    } catch (const clabi::InputError&) {
      ++progress.refused;
    }
    put(place, bytes[place]);
  }
  // HDF5's exit handler must survive the damage too.
  std::exit(0);
}

}  // namespace

int main(int argc, char** argv) {
  const auto number = [&](int i, std::size_t usual) {
    return i < argc ? std::stoul(argv[i]) : usual;
  };
  if (argc < 2) return 2;
  std::ostringstream whole;
  whole << std::ifstream(argv[1], std::ios::binary).rdbuf();
  const std::string bytes = whole.str();
  std::vector<Flip> flips = flips_of(bytes, number(3, 0), number(4, SIZE_MAX));
  if (const std::size_t count = number(2, 0); count > 0) {
    std::shuffle(flips.begin(), flips.end(), std::mt19937(1));
    flips.resize(std::min(count, flips.size()));
  }
  void* shared =
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return 2;
  auto& progress = *static_cast<Progress*>(shared);
  std::size_t failed = 0;
  while (progress.next < flips.size()) {
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) read_copies(std::string(argv[1]) + ".flipped", bytes, flips, progress);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) return 2;
    if (status == 0) break;
    ++failed;
    const std::string end = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "a failing status";
    if (progress.next == flips.size()) {
      fmt::print("at exit: {}\n", end);
    } else {
      const auto [place, bits] = flips[progress.next++];
      fmt::print("byte {} ^ {}: {}\n", place, bits, end);
    }
  }
  fmt::print("{} cases, {} refused, {} failed\n", flips.size(), progress.refused, failed);
  return failed > 0 ? 1 : 0;
}
