#include "streamlines/read_flags.hpp"

#include "support/text.hpp"

namespace clabi::tools {

void add_read_flags(Flags flags, ReadOptions& options) {
  flags.text("--vectors", "NAME|U,V[,W]", "The array, or one for each component",
             [&](const std::string& names) {
               for (const std::string_view name : detail::split(names, ","))
                 options.vectors.emplace_back(name);
             });
  flags.list("--origin", "X,Y,Z", "Replaces the position of the first point",
             [&](const Numbers& n) {
               options.origin = {n[0], n[1], n[2]};
             });
  flags.list("--spacing", "X,Y,Z", "Replaces the file's spacing", [&](const Numbers& n) {
    options.spacing = {n[0], n[1], n[2]};
  });
  flags.number("--vector-scale", "F", "Multiplies the vectors", options.vector_scale);
}

}  // namespace clabi::tools
