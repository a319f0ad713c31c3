#pragma once

#include <string>
#include <vector>

#include "clabi/field/vector_field.hpp"
#include "clabi/message.hpp"
#include "trace/diagnosis/tally.hpp"
#include "trace/diagnosis/wording.hpp"

namespace clabi::tools {

using detail::counted;
using detail::describe_bounds;
using detail::Tally;

struct Seconds {
  double read = 0;
  double build = 0;
  double upload = 0;
  double trace = 0;
  double write = 0;
};

/// What one MPI rank did.
struct RankReport {
  std::string host;
  std::string device;
  Tally tally;
};

/// What --json prints of a run.
struct RunReport {
  std::string device;
  Tally tally;
  Seconds seconds;
  std::vector<RankReport> ranks{};
  std::vector<std::string> explanation{};
  std::vector<Message> messages{};
};

std::string describe_field(const VectorField& field);

/// The counts of lines, points and reasons in one sentence.
std::string describe_lines(const Tally& tally);

void print_run_as_json(const RunReport& report);

}  // namespace clabi::tools
