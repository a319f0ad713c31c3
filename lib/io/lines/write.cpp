#include "clabi/io/write.hpp"

#include <algorithm>

#include "io/formats.hpp"
#include "io/lines/writers.hpp"

namespace clabi {

std::vector<Attribute> detail::chosen_attributes(const Streamlines& lines,
                                                 const WriteOptions& options) {
  if (!options.attributes) return lines.attributes();
  std::vector<Attribute> chosen;
  for (const std::string& name : *options.attributes) {
    const Attribute attribute = lines.attribute(name);
    if (std::ranges::count(chosen, attribute.name, &Attribute::name) == 0)
      chosen.push_back(attribute);
  }
  return chosen;
}

std::unique_ptr<LineSink> detail::open_line_file(const std::filesystem::path& path,
                                                 const WriteOptions& options, std::size_t memory) {
  return output_format(path, FormatUse::lines).open_lines(path, options, memory);
}

std::unique_ptr<LineSink> open_line_file(const std::filesystem::path& path,
                                         const WriteOptions& options) {
  return detail::open_line_file(path, options, detail::waiting_line_bytes);
}

void write_lines(const std::filesystem::path& path, const Streamlines& lines,
                 const WriteOptions& options) {
  const auto file = open_line_file(path, options);
  file->write(lines);
  file->finish();
}

}  // namespace clabi
