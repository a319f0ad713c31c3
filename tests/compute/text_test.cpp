// The device's formatting against the host's.

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <limits>
#include <random>

#include "clabi/compute.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

constexpr std::uint32_t slot = 68;

struct Job {
  std::uint64_t bits;
  /// Or digits, for a float.
  std::int32_t base;
  std::uint32_t capacity;
};

const char* const format_source = R"(
#include <clabi/text.cl>
#define SLOT 68
kernel void format(global const Job* jobs, global char* texts, global uint* lengths, local char* shared) {
  const size_t i = get_global_id(0);
  const Job job = jobs[i];
  global char* out = texts + SLOT * i;
  local char* near = shared + SLOT * get_local_id(0);
  char own[SLOT];
  // Each job goes to one of the three address spaces, in turn.
  if (i % 3 == 0) {
    lengths[i] = FORMAT(job.bits, job.base, out, job.capacity);
    return;
  }
  for (int c = 0; c < SLOT; ++c) own[c] = near[c] = '#';
  lengths[i] = i % 3 == 1 ? FORMAT(job.bits, job.base, own, job.capacity) : FORMAT(job.bits, job.base, near, job.capacity);
  for (int c = 0; c < SLOT; ++c) out[c] = i % 3 == 1 ? own[c] : near[c];
})";

/// Oclgrind interprets, so it gets a share of the jobs.
std::vector<Job> affordable(const std::vector<Job>& jobs) {
  if (!runs_on("Oclgrind")) return jobs;
  std::vector<Job> share;
  for (std::size_t i = 0; i < jobs.size(); i += jobs.size() / 700 + 1) share.push_back(jobs[i]);
  return share;
}

template <class Spell>
void check_jobs(const std::string& call, const std::vector<Job>& all_jobs, const Spell& spell) {
  const std::vector<Job> jobs = affordable(all_jobs);
  const Kernel<Buffer<const Job>, Buffer<char>, Buffer<std::uint32_t>, Local<char>> format(
      device(), "#define FORMAT(bits, base, text, capacity) " + call + format_source, "format");
  const Buffer<char> texts(device(), std::string(slot * jobs.size(), '#'));
  const Buffer<std::uint32_t> lengths(device(), jobs.size());
  format(Range{jobs.size()}.in_groups_of(16), Buffer<Job>(device(), jobs), texts, lengths,
         {16 * slot});
  const std::vector<char> found = texts.read();
  const std::vector<std::uint32_t> found_lengths = lengths.read();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const std::string whole = spell(jobs[i]);
    std::string expected =
        jobs[i].capacity == 0 ? "" : whole.substr(0, jobs[i].capacity - 1) + '\0';
    expected.resize(slot, '#');
    const std::string text(&found[slot * i], slot);
    if (text != expected || found_lengths[i] != whole.size() || i + 1 == jobs.size()) {
      CAPTURE(call);
      CAPTURE(jobs[i].bits);
      CAPTURE(jobs[i].base);
      REQUIRE(text == expected);
      REQUIRE(found_lengths[i] == whole.size());
    }
  }
}

template <class T>
void check_integers(const std::string& type) {
  const auto spell = [](const Job& job) {
    std::array<char, slot> text{};
    if (job.base < 2 || job.base > 36) return std::string();
    return std::string(
        text.data(),
        std::to_chars(text.begin(), text.end(), static_cast<T>(job.bits), job.base).ptr);
  };
  std::vector<Job> jobs{{5, 1, slot}, {5, 37, slot}, {5, -10, 1}};
  const auto at_every_capacity = [&](std::uint64_t bits, int base) {
    const std::size_t length = spell({bits, base, 0}).size();
    for (std::uint32_t capacity = 0; capacity <= length + 2; ++capacity)
      jobs.push_back({bits, base, capacity});
  };
  std::mt19937_64 random(sizeof(T));
  for (int base = 2; base <= 36; ++base) {
    using Limits = std::numeric_limits<T>;
    for (const T edge : {Limits::min(), T(Limits::min() + 1), T(-1), T(0), T(1),
                         T(Limits::max() - 1), Limits::max()}) {
      at_every_capacity(static_cast<std::uint64_t>(edge), base);
    }
    const auto radix = static_cast<std::uint64_t>(base);
    for (std::uint64_t power = radix; power <= UINT64_MAX / radix; power *= radix) {
      jobs.insert(jobs.end(),
                  {{power - 1, base, slot}, {power, base, slot}, {0 - power, base, slot}});
    }
    for (int i = 0; i < 20; ++i) at_every_capacity(random() >> (i * 3), base);
  }
  for (std::uint64_t bits = 0; sizeof(T) <= 2 && bits <= std::make_unsigned_t<T>(-1); ++bits) {
    at_every_capacity(bits, 10);
    jobs.push_back({bits, static_cast<int>(2 + bits % 35), slot});
  }
  check_jobs("clabi_itoa((" + type + ")bits, base, text, capacity)", jobs, spell);
}

template <class T>
void check_conversion(const std::string& type) {
  using Limits = std::numeric_limits<T>;
  const auto least = static_cast<float>(Limits::min());
  const float past = std::ldexp(1.0F, Limits::digits);
  const std::vector<float> values{0,
                                  -0.9F,
                                  1.9F,
                                  -1.5F,
                                  least,
                                  std::nextafter(least - 1, -INFINITY),
                                  least - 0.5F,
                                  past,
                                  std::nextafter(past, 0.0F),
                                  INFINITY,
                                  -INFINITY,
                                  NAN};
  const Kernel<Buffer<const float>, Buffer<T>, Buffer<int>> convert(device(), R"(
    #include "clabi/text.cl"
    kernel void convert(global const float* values, global T* results, global int* outcomes) {
      T result;
      const int outcome = clabi_convert(values[get_global_id(0)], &result);
      results[get_global_id(0)] = result;
      outcomes[get_global_id(0)] = outcome == CLABI_CONVERTED ? 'c' : outcome == CLABI_NOT_A_NUMBER ? 'n' : 'r';
    })",
                                                                    "convert",
                                                                    {.flags = "-D T=" + type});
  const Buffer<T> results(device(), values.size());
  const Buffer<int> outcomes(device(), values.size());
  convert(Range{values.size()}, Buffer<float>(device(), values), results, outcomes);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const long double whole = std::trunc(values[i]);
    const bool fits = whole >= Limits::min() && whole <= Limits::max();
    const T limit = whole < 0 ? Limits::min() : Limits::max();
    CAPTURE(values[i]);
    CHECK(outcomes.read()[i] == (std::isnan(whole) ? 'n' : fits ? 'c' : 'r'));
    CHECK(results.read()[i] == (std::isnan(whole) ? 0 : fits ? static_cast<T>(whole) : limit));
  }
}

}  // namespace

TEST_CASE("clabi_itoa matches to_chars for every integer type, base and capacity") {
  check_integers<std::int8_t>("char");
  check_integers<std::uint8_t>("uchar");
  check_integers<std::int16_t>("short");
  check_integers<std::uint16_t>("ushort");
  check_integers<std::int32_t>("int");
  check_integers<std::uint32_t>("uint");
  check_integers<std::int64_t>("long");
  check_integers<std::uint64_t>("ulong");
  check_integers<std::size_t>("size_t");
}

TEST_CASE("clabi_ftoa matches printf") {
  std::vector<Job> jobs;
  using Limits = std::numeric_limits<float>;
  for (const float value :
       {0.0F, -0.0F, 0.5F, 2.5F, 0.125F, 9.5F, 999999.5F, 1e-4F, 9.9999e-5F, 1e5F, -123.456F,
        Limits::max(), Limits::min(), Limits::denorm_min(), -INFINITY, NAN}) {
    for (int digits = 1; digits <= 40; ++digits)
      jobs.push_back({std::bit_cast<std::uint32_t>(value), digits, slot});
    for (std::uint32_t capacity = 0; capacity < 17; ++capacity)
      jobs.push_back({std::bit_cast<std::uint32_t>(value), 9, capacity});
  }
  std::mt19937 random(1);
  for (std::uint32_t high = 0; high < (runs_on("Oclgrind") ? 100U : 0x10000U); ++high) {
    jobs.push_back({high << 16U, static_cast<int>(1 + high % 9), slot});
    jobs.push_back({random(), static_cast<int>(1 + high % 17), slot});
  }
  check_jobs("clabi_ftoa(as_float((uint)bits), base, text, capacity)", jobs, [](const Job& job) {
    std::array<char, slot> text{};
    const double value = std::bit_cast<float>(static_cast<std::uint32_t>(job.bits));
    // C leaves it open whether a NaN shows its sign.
    if (std::isnan(value)) return std::string(std::signbit(value) ? "-nan" : "nan");
    return std::string(text.data(), static_cast<std::size_t>(
                                        std::snprintf(text.data(), slot, "%.*g", job.base, value)));
  });
}

TEST_CASE("clabi_convert reports NaN and overflow") {
  check_conversion<std::int8_t>("char");
  check_conversion<std::uint8_t>("uchar");
  check_conversion<std::int16_t>("short");
  check_conversion<std::uint16_t>("ushort");
  check_conversion<std::int32_t>("int");
  check_conversion<std::uint32_t>("uint");
  check_conversion<std::int64_t>("long");
  check_conversion<std::uint64_t>("ulong");
}
