#include "streamlines/flags/seed_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <fstream>
#include <iostream>
#include <sstream>

#include "clabi/error.hpp"
#include "clabi/field/seeds.hpp"
#include "field/planes.hpp"
#include "field/seeds/field_seeds.hpp"
#include "io/formats.hpp"
#include "io/seeds/read_seeds.hpp"
#include "streamlines/launcher.hpp"
#include "support/message.hpp"
#include "support/platform/path.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

using SeedShape = std::function<std::vector<Point>(const VectorField&)>;

/// Point number `index` of a list whose points have `size` coordinates: three, or two in a plane.
Point point_at(const VectorField& field, const Numbers& n, std::size_t size,
               std::size_t index = 0) {
  const double* p = &n[size * index];
  return size == 2 ? point_in_plane(field, p[0], p[1]) : Point{p[0], p[1], p[2]};
}

SeedShape point(const Numbers& n) {
  return [=](const VectorField& field) { return std::vector{point_at(field, n, n.size())}; };
}

std::size_t flat_axis_of(const VectorField& field) {
  for (const std::size_t axis : {2U, 1U, 0U})
    if (field.mesh() == nullptr && detail::seeding_grid(field).shape[axis] == 1) return axis;
  if (const std::optional<Plane> plane = detail::plane_of(field))
    return detail::nearest_axis(*plane);
  throw InputError(
      fmt::format("a 3D {} needs three counts", field.mesh() != nullptr ? "mesh" : "grid"));
}

SeedShape lattice(const Numbers& n) {
  std::vector<std::size_t> counts;
  for (const double count : n) counts.push_back(whole("--seed-grid", count, 1));
  return
      [=](const VectorField& field) { return lattice_seeds(field, lattice_counts(counts, field)); };
}

SeedShape random(const Numbers& n) {
  const std::size_t count = whole("--seed-random", n[0], 1);
  const std::uint64_t key = n.size() > 1 ? whole("--seed-random", n[1], 0) : 0;
  return [=](const VectorField& field) { return random_seeds(field, count, key); };
}

SeedShape line(const Numbers& n) {
  const std::size_t count = whole("--seed-line", n.back(), 1);
  const std::size_t size = n.size() / 2;
  return [=](const VectorField& field) {
    return line_seeds(point_at(field, n, size, 0), point_at(field, n, size, 1), count);
  };
}

SeedShape sphere(const Numbers& n) {
  const std::size_t count = whole("--seed-sphere", n.back(), 1);
  const std::size_t size = n.size() - 2;
  return [=](const VectorField& field) {
    return sphere_seeds(field, point_at(field, n, size), n[size], count);
  };
}

/// Across the field's bounds if it has a `normal` axis, and otherwise between three corners.
SeedShape plane(const Numbers& n, std::optional<std::size_t> normal) {
  const std::size_t first = whole("--seed-plane", n[n.size() - 2], 1);
  const std::size_t second = whole("--seed-plane", n.back(), 1);
  return [=](const VectorField& field) {
    const auto corner = [&](std::size_t index) { return point_at(field, n, 3, index); };
    if (!normal) return plane_seeds(corner(0), corner(1), corner(2), {first, second});
    Box box = field.bounds();
    box.min[*normal] = box.max[*normal] = n[0];
    std::array<std::size_t, 3> counts{1, 1, 1};
    counts[normal == 0 ? 1 : 0] = first;
    counts[normal == 2 ? 1 : 2] = second;
    return lattice_seeds(detail::one_cell(box), counts);
  };
}

SeedSource checked(const std::string& flag, const Numbers& n, const SeedShape& source) {
  if (!std::ranges::all_of(n, [](double x) { return std::isfinite(x); })) {
    throw InputError(fmt::format("{} is {}; its numbers must be finite", flag, fmt::join(n, ",")));
  }
  return [=](const VectorField& field, const ReadOptions&) {
    try {
      return detail::SeedList{source(field)};
    } catch (const InputError& error) {
      throw InputError(detail::phrase("{}: {}", flag, error.message()));
    }
  };
}

SeedSource plane_source(const std::string& value) {
  const std::string flag = "--seed-plane";
  const std::string corners = "X0,Y0,Z0,X1,Y1,Z1,X2,Y2,Z2,N1,N2";
  const std::optional<std::size_t> normal = named_axis(value);
  Numbers n;
  try {
    n = normal ? parse_numbers(flag, "AT,N1,N2", value.substr(2))
               : parse_numbers(flag, corners, value);
  } catch (const InputError&) {
    throw InputError(fmt::format("{} is '{}'; it takes a plane as in z=0.5,10,10 or the numbers {}",
                                 flag, value, corners));
  }
  return checked(flag, n, plane(n, normal));
}

/// A pipe can be read only once, so its text is held.
SeedSource pipe_source(const std::string& name, std::istream& pipe) {
  if (find_launch().value_or(Launch{0, 1}).size != 1) {
    throw InputError(
        fmt::format("each rank reads the seeds, so --seeds needs a file, not {}", name));
  }
  std::ostringstream text;
  text << pipe.rdbuf();
  return
      [name, text = std::move(text).str()](const VectorField& field, const ReadOptions& options) {
        return detail::parse_seeds(name, text, field, options);
      };
}

SeedSource file_source(const std::filesystem::path& path) {
  if (path == "-") return pipe_source("standard input", std::cin);
  if (std::error_code unknown; std::filesystem::is_fifo(path, unknown)) {
    std::ifstream pipe(path, std::ios::binary);
    return pipe_source(path.string(), pipe);
  }
  return [path](const VectorField& field, const ReadOptions& options) {
    return detail::read_seed_list(path, field, options);
  };
}

}  // namespace

std::optional<std::size_t> named_axis(const std::string& value) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (detail::lower_case(value).starts_with(std::string{"xyz"[axis], '='})) return axis;
  }
  return std::nullopt;
}

std::array<std::size_t, 3> lattice_counts(const std::vector<std::size_t>& counts,
                                          const VectorField& field) {
  if (counts.size() == 3) return {counts[0], counts[1], counts[2]};
  const std::size_t flat = flat_axis_of(field);
  return {flat == 0 ? 1 : counts[0], flat == 1 ? 1 : counts[flat == 0 ? 0 : 1],
          flat == 2 ? 1 : counts[1]};
}

void add_seed_flags(Flags flags, SeedRequest& request) {
  const auto add = [&](const char* flag, const char* form, const char* help,
                       SeedShape (*source)(const Numbers&)) {
    const auto store = [=, &request](const Numbers& n) {
      request.sources.push_back(checked(flag, n, source(n)));
    };
    flags.list(flag, form, help, store, Repeats::yes);
  };
  add("--seed", "X,Y[,Z]", "One seed. It repeats, as the next six do", point);
  flags.text(
      "--seeds", "FILE|-",
      fmt::format("Points or rows, as {}; - is standard input",
                  detail::format_names(detail::FormatUse::seeds)),
      [&](const std::string& name) {
        const std::filesystem::path path = detail::path_of(name);
        request.files.emplace_back(path == "-" ? "/dev/stdin" : path);
        request.sources.push_back(file_source(path));
      },
      Repeats::yes);
  add("--seed-grid", "NX,NY[,NZ]", "A lattice that fills the field", lattice);
  add("--seed-random", "N[,KEY]", "Random seeds, the same on every run with one key", random);
  add("--seed-line", "X0,Y0[,Z0],X1,Y1[,Z1],N", "N seeds from one point to another", line);
  flags.text(
      "--seed-plane", "x=AT,N1,N2 | X0,Y0,Z0,X1,Y1,Z1,X2,Y2,Z2,N1,N2",
      "A lattice across the field at one x, y or z, or between a corner and its two neighbours",
      [&](const std::string& value) { request.sources.push_back(plane_source(value)); },
      Repeats::yes);
  add("--seed-sphere", "X,Y[,Z],RADIUS,N", "N random seeds inside a sphere", sphere);
  flags.list("--evenly-spaced", "CELLS",
             "Fill the field with lines this far apart, starting from any seeds above",
             [&](const Numbers& n) {
               if (n[0] <= 0) {
                 throw InputError(fmt::format("--evenly-spaced is {}; it must be above 0", n[0]));
               }
               request.spacing = n[0];
             });
}

}  // namespace clabi::tools
