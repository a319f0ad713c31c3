#pragma once

namespace clabi::tools {

/// The main function of a probe's process: answers one ProbeRequest with the real driver, and
/// exits.
[[noreturn]] void serve_probe();

}  // namespace clabi::tools
