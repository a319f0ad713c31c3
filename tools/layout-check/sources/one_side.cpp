#include "layout-check/sources/one_side.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "layout-check/sources/pairing.hpp"
#include "layout-check/sources/reading.hpp"
#include "layout/identifiers.hpp"

namespace clabi::tools {
namespace {

void require_layouts(Reading& reading, std::string_view flags) {
  for (const Record& record : reading.records) {
    if (record.problems.empty()) continue;
    reading.errors = record.problems;
    throw InputError(fmt::format(
        "{} cannot be laid out for {}; supply what it needs with -I or {}, or choose other structs "
        "with --struct{}",
        record.names.front(), reading.target, flags, describe_trouble(reading)));
  }
}

}  // namespace

Reading read_host_structs(const Arguments& a, const std::string& target) {
  std::vector<std::string> wanted;
  for (const NamedPair& pair : a.pairs) wanted.push_back(pair.host);
  Reading host = read_host(a, target, wanted);
  if (a.pairs.empty()) {
    std::erase_if(host.records, [](const Record& record) {
      return record.problems.empty() && record.layout.members.empty();
    });
    for (Record& record : host.records) {
      record.layout.name = detail::short_identifier(record.names.front());
    }
  } else {
    std::vector<Record> named;
    for (const NamedPair& pair : a.pairs) {
      named.emplace_back(named_host(pair, host)).layout.name = pair.device;
    }
    host.records = std::move(named);
  }
  if (host.records.empty()) {
    throw InputError("the host files define no struct; name one that they include with --struct" +
                     describe_trouble(host));
  }
  require_layouts(host, "--host-flags");
  return host;
}

Reading read_kernel_structs(const Arguments& a) {
  Reading kernels = read_kernels(a);
  require_named_structs(a, kernels);
  if (kernels.records.empty()) {
    throw InputError("no kernel takes a struct; name one with --struct" +
                     describe_trouble(kernels));
  }
  for (Record& record : kernels.records) record.layout.name = record.names.front();
  require_layouts(kernels, "--kernel-flags");
  return kernels;
}

}  // namespace clabi::tools
