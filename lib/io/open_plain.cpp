#include "io/open_plain.hpp"

#include "clabi/error.hpp"
#include "io/arrays/array_formats.hpp"
#include "io/arrays/numpy_file.hpp"
#include "io/bytes/file_head.hpp"
#include "io/tables/table_field.hpp"
#include "support/text.hpp"

namespace clabi::detail {

std::unique_ptr<FieldSource> open_plain(const std::filesystem::path& path,
                                        const ReadOptions& options) {
  const std::string head = file_head(path);
  if (is_numpy(head)) return open_numpy(path, options);
  const std::string_view text =
      std::string_view(head).substr(head.starts_with("\xef\xbb\xbf") ? 3 : 0);
  if (lower_case(trimmed(text).substr(0, 6)) == "nrrd00") return open_nrrd(path, options);
  if (options.shape) return open_raw(path, options);
  refuse_unless_table(head, "for raw binary, give its --shape and --dtype");
  return field_of_table(open_text_table(path, options), options);
}

}  // namespace clabi::detail
