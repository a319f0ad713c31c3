#include "trace/kernels/kernels.hpp"

namespace clabi::detail {

HelperKernels::HelperKernels(const Program& program)
    : bin_seeds(program, "binSeeds"),
      start_lines(program, "startLines"),
      sum_runs(program, "sumRuns"),
      scan_runs(program, "scanRuns"),
      summarize_lines(program, "summarizeLines"),
      pack_chunks(program, "packChunks"),
      pack_tips(program, "packTips"),
      drop_chunks(program, "dropChunks"),
      wake_lines(program, "wakeLines"),
      convert_measure(program, "convertMeasure"),
      count_chunks(program, "countChunks"),
      gather_chunks(program, "gatherChunks"),
      blend_snapshots(program, "blendSnapshots") {}

}  // namespace clabi::detail
