#include "io/lines/replaced_files.hpp"

#include "clabi/error.hpp"
#include "io/lines/piece_index.hpp"
#include "support/message.hpp"
#include "support/text.hpp"

namespace clabi::detail {

void ReplacedFiles::add_output(const std::filesystem::path& output) {
  std::error_code error;
  std::filesystem::path target = OutputFile::target_of(output, error);
  if (!std::filesystem::is_regular_file(target, error)) return;
  replaced_.push_back({output, std::move(target)});
  if (lower_case(output.extension().string()) != ".pvtp") return;
  for (std::filesystem::path& piece : pieces_named_in(output))
    replaced_.push_back({output, std::move(piece)});
}

void ReplacedFiles::refuse_input(const std::filesystem::path& input) const {
  for (const auto& [output, file] : replaced_) {
    std::error_code either_is_missing;
    if (!std::filesystem::equivalent(input, file, either_is_missing)) continue;
    throw InputError(failure("output_is_input",
                             "writing {} would replace the input {}; choose another name",
                             output.string(), printable(input.string())));
  }
}

}  // namespace clabi::detail
