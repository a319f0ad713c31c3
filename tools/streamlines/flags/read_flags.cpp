#include "streamlines/flags/read_flags.hpp"

#include <fmt/format.h>

#include "clabi/error.hpp"
#include "support/parse_number.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

void add_selection(const std::string& text, ReadOptions& options) {
  const std::size_t sign = text.rfind('=');
  const std::string name(detail::trimmed(std::string_view(text).substr(0, sign)));
  const auto index = detail::parse_integer<std::size_t>(detail::split(text, "=").back());
  if (sign == std::string::npos || name.empty() || !index) {
    throw InputError(fmt::format(
        "--select is '{}'; it takes a dimension and an index from 0, as in time=0", text));
  }
  if (!options.select.emplace(name, *index).second) {
    throw InputError(fmt::format("--select names '{}' twice; give it one index", name));
  }
}

}  // namespace

void add_read_flags(Flags flags, ReadOptions& options) {
  flags.text("--vectors", "NAME|U,V[,W]", "The array, or one for each component",
             [&](const std::string& names) {
               for (const std::string_view name : detail::split(names, ","))
                 options.vectors.emplace_back(name);
             });
  flags.text(
      "--select", "DIM=INDEX", "One time, level or other slice, from 0; repeats",
      [&](const std::string& text) { add_selection(text, options); }, Repeats::yes);
  flags.toggle("--series", "The files are snapshots, in natural order", options.series);
  flags.list("--times", "T0,DT", "The snapshots' first time and step, if they carry none",
             [&](const Numbers& n) {
               options.times = {n[0], n[1]};
             });
  flags.text("--mask", "ARRAY|zero|none",
             "End lines where ARRAY is not 0, or at zero vectors; none ignores the file's flags",
             [&](const std::string& name) { options.mask = name; });
  flags.number("--fill-value", "V", "End lines where a component is V, such as 1e30 or -9999",
               options.fill_value);
  flags.text("--columns", "NAME,NAME,...", "Names each column of a table, as in x,y,p,u,v",
             [&](const std::string& names) {
               for (const std::string_view name : detail::split(names, ","))
                 options.columns.emplace_back(name);
             });
  flags.choice("--axis-order", {"xyz", "zyx"}, "The axes of a bare array, from its first index",
               [&](std::size_t index) { options.axis_order = static_cast<AxisOrder>(index); });
  flags.list("--shape", "NX,NY[,NZ]", "The points of raw binary", [&](const Numbers& n) {
    options.shape = {whole("--shape", n[0], 1), whole("--shape", n[1], 1),
                     n.size() > 2 ? whole("--shape", n[2], 1) : 1};
  });
  flags.text("--dtype", "TYPE", "The numbers of raw binary, such as float32 or >f8",
             [&](const std::string& type) { options.dtype = type; });
  flags.list("--origin", "X,Y,Z", "Replaces the position of the first point",
             [&](const Numbers& n) {
               options.origin = {n[0], n[1], n[2]};
             });
  flags.list("--spacing", "X,Y,Z", "Replaces the file's spacing", [&](const Numbers& n) {
    options.spacing = {n[0], n[1], n[2]};
  });
  flags.choice("--coordinates", {"cartesian", "lonlat", "spherical", "cylindrical"},
               "What the axes mean; by default what the file says",
               [&](std::size_t index) { options.coordinates = static_cast<Coordinates>(index); });
  flags.number("--radius", "R", "The planet's, in m; default 6371000", options.radius);
  flags.number("--vector-scale", "F", "Multiplies the vectors", options.vector_scale);
}

}  // namespace clabi::tools
