#include "trace/kernels/kernels.hpp"

namespace clabi::detail {

HelperKernels::HelperKernels(const Sources& sources)
    : bin_seeds(sources.usual, "binSeeds"),
      start_lines(sources.usual, "startLines"),
      sum_runs(sources.usual, "sumRuns"),
      scan_runs(sources.usual, "scanRuns"),
      summarize_lines(sources.usual, "summarizeLines"),
      pack_chunks(sources.usual, "packChunks"),
      pack_tips(sources.options, "packTips"),
      drop_chunks(sources.options, "dropChunks"),
      wake_lines(sources.waiting, "wakeLines"),
      convert_measure(sources.options, "convertMeasure"),
      count_chunks(sources.gather, "countChunks"),
      gather_chunks(sources.gather, "gatherChunks"),
      blend_snapshots(sources.gather, "blendSnapshots") {}

}  // namespace clabi::detail
