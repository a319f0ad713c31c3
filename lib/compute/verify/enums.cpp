#include "compute/verify/enums.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clabi/error.hpp"
#include "compute/program/preprocessed.hpp"
#include "compute/program/program_state.hpp"
#include "compute/verify/enum_pairs.hpp"
#include "compute/verify/probe.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {
namespace {

/// Adds the enums in `layout`, which is the type of something called `holder`.
void collect_enums(const Layout& layout, const std::string& holder, std::vector<HostEnum>& enums) {
  for (const Member& member : layout.members) {
    collect_enums(member.layout, member.name.empty() ? holder : member.name, enums);
  }
  if (layout.enumerators.empty()) return;
  const auto known =
      std::ranges::find_if(enums, [&](const HostEnum& each) { return *each.layout == layout; });
  (known != enums.end() ? *known : enums.emplace_back(HostEnum{&layout})).holders.insert(holder);
}

/// Statements that report the paired enumerators. They define the enum again, because the source's
/// own may be local to a function.
std::string report_enumerators(const EnumPairing& pairing) {
  std::string text = "  { enum";
  std::string_view last;
  for (const std::string_view token : pairing.device->body) {
    text += fmt::format("{}{}", touch(last, token) ? "" : " ", token);
    last = token;
  }
  text += ";";
  for (const EnumeratorPair& pair : pairing.pairs) {
    text += fmt::format(" *clabi_report++ = (long){};", pair.device);
  }
  return text + " }\n";
}

}  // namespace

void check_enums(const ProgramState& program, const Signature& signature) {
  std::vector<HostEnum> hosts;
  for (std::size_t i = 0; i < signature.host.size(); ++i) {
    collect_enums(*signature.host[i].layout,
                  signature.device.empty() ? "" : signature.device[i].name, hosts);
  }
  const Source own = program.with_definitions(program.text());
  if (hosts.empty() || (!contains(own.text, "enum") && !reads_other_files(own))) return;
  const Preprocessed source(program.device(), own);
  const std::vector<EnumText> enums = find_enums(source.tokens());

  std::string faults;
  for (const HostEnum& host : hosts) {
    const EnumPairing pairing = pair_enum(host, enums, source.tokens());
    if (pairing.pairs.empty()) continue;
    const auto values = evaluate(program.device(), program.complete(program.text()),
                                 report_enumerators(pairing), pairing.pairs.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto& [ours, theirs] = pairing.pairs[i];
      // C and C++ may give one enum different signs.
      const std::uint64_t mask = host.layout->size == 8 ? UINT64_MAX : UINT32_MAX;
      if (((values[i] ^ static_cast<std::uint64_t>(ours->value)) & mask) == 0) continue;
      faults +=
          fmt::format("\n  {}::{} is {} on the host, and {} is {} on the device", host.layout->name,
                      ours->name, ours->value, theirs, static_cast<std::int64_t>(values[i]));
    }
  }
  if (faults.empty()) return;
  throw LayoutError(failure("enum_mismatch",
                            "kernel {} would misread an enum on {}:{}\nGive the OpenCL enum the "
                            "host's order and values, or other names if it is unrelated.",
                            signature.kernel, program.device().description(), faults));
}

}  // namespace clabi::detail
