#include "compute/verify/probe.hpp"

#include <fmt/format.h>

#include <cstring>

#include "clabi/error.hpp"
#include "compute/state.hpp"
#include "compute/status.hpp"
#include "compute/verify/probe_source.hpp"
#include "layout/leaves.hpp"
#include "layout/scalars.hpp"
#include "support/parse_number.hpp"

namespace clabi::detail {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// Makes test bytes that are never zero, and that differ within each run of 251. No two runs are
/// alike.
Bytes distinct_bytes(std::size_t count, std::size_t& sent) {
  constexpr std::size_t prime = 251;
  Bytes bytes(count);
  for (std::uint8_t& byte : bytes) {
    const std::size_t run = sent / prime;
    byte = static_cast<std::uint8_t>(1 + (sent * (1 + run % (prime - 1)) + run / 7) % prime);
    ++sent;
  }
  return bytes;
}

std::uint64_t bits_at(const std::uint8_t* bytes, std::size_t size) {
  const auto load = [&](auto word) -> std::uint64_t {
    std::memcpy(&word, bytes, sizeof word);
    return word;
  };
  if (size == 8) return load(std::uint64_t{});
  if (size == 4) return load(std::uint32_t{});
  return size == 2 ? load(std::uint16_t{}) : load(std::uint8_t{});
}

/// Makes every float an ordinary number, since a device may rewrite NaNs and flush denormals.
void tame_floats(std::uint8_t* object, const std::vector<Leaf>& leaves) {
  for (const Leaf& leaf : leaves) {
    if (!is_floating(leaf.scalar)) continue;
    const bool little = std::endian::native == std::endian::little;
    std::uint8_t& top = object[leaf.offset + (little ? scalar_size(leaf.scalar) - 1 : 0)];
    const unsigned exponent = top & 0x7cU;
    if (exponent == 0 || exponent == 0x7cU) top ^= 0x10U;
  }
}

std::optional<std::string> find_damage(const Layout& layout, const std::vector<Leaf>& leaves,
                                       const std::uint8_t* object, const std::uint64_t* arrived) {
  std::string first;
  std::size_t wrong = 0;
  for (const Leaf& leaf : leaves) {
    const std::uint64_t sent = bits_at(object + leaf.offset, scalar_size(leaf.scalar));
    const std::uint64_t got = *arrived++;
    if (sent == got || wrong++ > 0) continue;
    first = fmt::format("{}{}{} was {} on the host and {} on the device", describe_type(layout),
                        leaf.path.empty() ? "" : ".", leaf.path, format_value(leaf.scalar, sent),
                        format_value(leaf.scalar, got));
  }
  if (wrong == 0) return std::nullopt;
  return fmt::format("{}; {} of {} values are wrong", first, wrong, leaves.size());
}

/// Runs one work-item, with the report as the last argument.
std::vector<std::uint64_t> run(const Device& device, cl::Kernel& kernel, std::size_t report_index,
                               std::size_t report_size) {
  const Queue queue(device);
  const Buffer<std::uint64_t> report(device, std::max<std::size_t>(report_size, 1));
  queue.zero(report);
  cl_mem handle = report.handle();
  check(kernel.setArg(static_cast<cl_uint>(report_index), sizeof(cl_mem), &handle),
        "pass a probe its report");
  check(Access::state(queue)->queue.enqueueNDRangeKernel(kernel, cl::NullRange, {1}, {1}),
        "launch a probe");
  std::vector<std::uint64_t> words(report_size);
  queue.read(report, std::span(words));
  return words;
}

cl::Buffer upload(const Device& device, Bytes& bytes) {
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(Access::state(device)->context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                    bytes.size(), bytes.data(), &status);
  check(status, "make a probe's buffer");
  return buffer;
}

}  // namespace

Probe::Probe(Device device, const Source& declarations, std::vector<ProbeParameter> parameters)
    : device_(std::move(device)), parameters_(std::move(parameters)) {
  program_ = build(device_, {declarations.text + "\n#line 1 \"clabi-probe.cl\"\n" +
                                 measuring_kernel(parameters_) + twin_kernel(parameters_),
                             declarations.flags + " -D CLABI_PROBE"});
}

std::vector<Layout> Probe::measure() const {
  std::size_t largest = 0;
  std::size_t words = 0;
  for (const ProbeParameter& parameter : parameters_) {
    largest = std::max(largest, parameter.layout.size);
    words += measurement_count(parameter.layout);
  }
  // The sample has room to spare, since the device's struct may be far larger than the host's.
  Bytes bytes(16 * largest + (std::size_t{1} << 20U), sample_byte);
  const cl::Buffer sample = upload(device_, bytes);
  cl::Kernel kernel = make_kernel(program_, "clabi_measure");
  check(kernel.setArg(0, sample), "pass a probe its sample");
  const std::vector<std::uint64_t> report = run(device_, kernel, 1, words);

  std::span<const std::uint64_t> unread = report;
  std::vector<Layout> measured;
  for (const ProbeParameter& parameter : parameters_) {
    measured.push_back(read_measurements(parameter.layout, unread));
  }
  return measured;
}

std::vector<std::optional<std::string>> Probe::send() const {
  struct Sent {
    Bytes bytes;
    std::size_t start;
    std::vector<Leaf> leaves;
    cl::Buffer buffer{};
  };
  cl::Kernel kernel = make_kernel(program_, "clabi_twin");
  std::vector<std::optional<std::string>> faults(parameters_.size());
  std::vector<Sent> arguments;
  std::size_t bytes_sent = 0;
  std::size_t words = 0;
  bool refused = false;
  for (cl_uint i = 0; i < parameters_.size(); ++i) {
    const Layout& layout = parameters_[i].layout;
    const bool by_value = parameters_[i].kind == Parameter::Kind::value;
    const std::size_t start = by_value ? 0 : layout.size;
    Sent& sent = arguments.emplace_back(
        Sent{distinct_bytes(start + layout.size, bytes_sent), start, leaves_of(layout)});
    tame_floats(&sent.bytes[start], sent.leaves);
    words += sent.leaves.size();
    const bool direct = by_value && !parameters_[i].routed;
    if (!direct) sent.buffer = upload(device_, sent.bytes);
    const cl_int status =
        direct ? kernel.setArg(i, layout.size, sent.bytes.data()) : kernel.setArg(i, sent.buffer);
    if (status != CL_SUCCESS) {
      refused = true;
      faults[i] = fmt::format("the driver refuses the {} bytes of {}: {}", layout.size,
                              describe_type(layout), explain_status(status));
    }
  }
  if (refused) return faults;

  const std::vector<std::uint64_t> report = run(device_, kernel, parameters_.size(), words);
  const std::uint64_t* arrived = report.data();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Sent& sent = arguments[i];
    faults[i] = find_damage(parameters_[i].layout, sent.leaves, &sent.bytes[sent.start], arrived);
    arrived += sent.leaves.size();
  }
  return faults;
}

std::vector<std::uint64_t> evaluate(const Device& device, const Source& source,
                                    const std::string& statements, std::size_t count) {
  const Source probe{
      fmt::format("{}\nkernel void clabi_evaluate(global ulong* clabi_report) {{\n{}}}\n",
                  source.text, statements),
      source.flags};
  const DiskCache cache;
  const auto key = cache_key("values", device, probe);
  std::vector<std::uint64_t> words;
  if (const auto kept = key ? cache.find(*key) : std::nullopt) {
    for (const std::string& word : *kept)
      words.push_back(parse_integer<std::uint64_t>(word).value_or(0));
    if (words.size() == count) return words;
  }
  try {
    cl::Kernel kernel = make_kernel(build(device, probe), "clabi_evaluate");
    words = run(device, kernel, 0, count);
  } catch (const BuildError&) {
    return {};
  }
  DiskCache::Fields fields;
  for (const std::uint64_t word : words) fields.push_back(std::to_string(word));
  if (key) cache.store(*key, fields);
  return words;
}

}  // namespace clabi::detail
