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
  const FileHead head(path);
  if (is_numpy(head.bytes)) return open_numpy(path, options);
  if (lower_case(head.text).starts_with("nrrd00")) return open_nrrd(path, options);
  if (options.shape) return open_raw(path, options);
  refuse_unless_table(
      head, phrase("for raw binary, give its {} and {}", Option{"shape"}, Option{"dtype"}));
  return field_of_table(open_text_table(path, options), options);
}

}  // namespace clabi::detail
