#pragma once

// Decides which enum of a source stands for an enum of the host. The two languages name them
// differently, as in Mode::fast and MODE_FAST, and a source may have enums that the host knows
// nothing of.

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "clabi/layout/layout.hpp"
#include "compute/source/source_text.hpp"

namespace clabi::detail {

/// An enum that reaches a kernel.
struct HostEnum {
  const Layout* layout;
  /// The names of the members and parameters that have this type.
  std::set<std::string, std::less<>> holders{};
};

/// An enum's definition in preprocessed OpenCL C.
struct EnumText {
  /// Its tag, and the name after its body, where it has them.
  std::vector<std::string_view> names;
  /// With its braces.
  Tokens body;
  std::vector<std::string_view> enumerators{};
};

std::vector<EnumText> find_enums(Tokens source);

struct EnumeratorPair {
  const Enumerator* host;
  std::string_view device;
};

struct EnumPairing {
  const EnumText* device = nullptr;
  std::vector<EnumeratorPair> pairs{};
};

/// The one of `enums` that best stands for `host`. The result has no pairs if none does.
EnumPairing pair_enum(const HostEnum& host, const std::vector<EnumText>& enums, Tokens source);

}  // namespace clabi::detail
