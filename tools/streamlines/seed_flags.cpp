#include "streamlines/seed_flags.hpp"

#include <fmt/format.h>

#include <cmath>

#include "clabi/error.hpp"
#include "clabi/field/seeds.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

/// Point number `index` of a list whose points have `size` coordinates: three, or two in a plane.
Point point_at(const Grid& grid, const Numbers& n, std::size_t size, std::size_t index = 0) {
  const double* p = &n[size * index];
  return size == 2 ? point_in_plane(grid, p[0], p[1]) : Point{p[0], p[1], p[2]};
}

std::vector<Point> lattice(const Grid& grid, const Numbers& n) {
  const auto count = [&](std::size_t i) { return whole("--seed-grid", n[i], 1); };
  if (n.size() == 3) return lattice_seeds(grid, {count(0), count(1), count(2)});
  if (grid.shape[2] == 1) return lattice_seeds(grid, {count(0), count(1), 1});
  if (grid.shape[1] == 1) return lattice_seeds(grid, {count(0), 1, count(1)});
  if (grid.shape[0] == 1) return lattice_seeds(grid, {1, count(0), count(1)});
  throw InputError("--seed-grid needs three counts for a 3D grid");
}

std::vector<Point> random(const Grid& grid, const Numbers& n) {
  return random_seeds(grid, whole("--seed-random", n[0], 1),
                      n.size() > 1 ? whole("--seed-random", n[1], 0) : 0);
}

std::vector<Point> line(const Grid& grid, const Numbers& n) {
  const std::size_t size = n.size() / 2;
  return line_seeds(point_at(grid, n, size, 0), point_at(grid, n, size, 1),
                    whole("--seed-line", n.back(), 1));
}

std::vector<Point> sphere(const Grid& grid, const Numbers& n) {
  const std::size_t size = n.size() - 2;
  return sphere_seeds(grid, point_at(grid, n, size), n[size], whole("--seed-sphere", n.back(), 1));
}

std::vector<Point> parallelogram(const Grid& grid, const Numbers& n) {
  return plane_seeds(point_at(grid, n, 3, 0), point_at(grid, n, 3, 1), point_at(grid, n, 3, 2),
                     {whole("--seed-plane", n[9], 1), whole("--seed-plane", n[10], 1)});
}

/// A lattice across the grid's bounds, where one coordinate is n[0].
std::vector<Point> cross_section(const Grid& grid, const Numbers& n, std::size_t normal) {
  Box box = grid.bounds();
  box.min[normal] = box.max[normal] = n[0];
  std::array<std::size_t, 3> counts{1, 1, 1};
  counts[normal == 0 ? 1 : 0] = whole("--seed-plane", n[1], 1);
  counts[normal == 2 ? 1 : 2] = whole("--seed-plane", n[2], 1);
  return lattice_seeds(one_cell(box), counts);
}

using Placer = std::function<std::vector<Point>(const Grid&, const Numbers&)>;

SeedSource source_of(const std::string& flag, const Numbers& n, const Placer& place) {
  if (!std::ranges::all_of(n, [](double x) { return std::isfinite(x); })) {
    throw InputError(fmt::format("{} is {}; its numbers must be finite", flag, fmt::join(n, ",")));
  }
  return [=](const Grid& grid) {
    try {
      return place(grid, n);
    } catch (const InputError& error) {
      if (detail::contains(error.what(), flag)) throw;
      throw InputError(fmt::format("{}: {}", flag, error.what()));
    }
  };
}

SeedSource plane_source(const std::string& value) {
  const std::string flag = "--seed-plane";
  const std::string form = "X0,Y0,Z0,X1,Y1,Z1,X2,Y2,Z2,N1,N2";
  const std::size_t normal =
      std::string_view("x=y=z=").find(detail::lower_case(value.substr(0, 2)));
  try {
    if (value.size() < 2 || normal > 4 || normal % 2 != 0) {
      return source_of(flag, parse_numbers(flag, form, value), parallelogram);
    }
    return source_of(
        flag, parse_numbers(flag, "AT,N1,N2", value.substr(2)),
        [=](const Grid& grid, const Numbers& n) { return cross_section(grid, n, normal / 2); });
  } catch (const InputError&) {
    throw InputError(fmt::format("{} is '{}'; it takes finite numbers, as in z=0.5,10,10 or {}",
                                 flag, value, form));
  }
}

}  // namespace

Grid one_cell(const Box& box) {
  return {.shape = {2, 2, 2},
          .origin = box.min,
          .spacing = {box.max[0] - box.min[0], box.max[1] - box.min[1], box.max[2] - box.min[2]}};
}

void add_seed_flags(Flags flags, SeedRequest& request) {
  const auto add = [&](const char* flag, const char* form, const char* help, const Placer& place) {
    const auto store = [=, &request](const Numbers& n) {
      request.sources.push_back(source_of(flag, n, place));
    };
    flags.list(flag, form, help, store, Repeats::yes);
  };
  add("--seed", "X,Y[,Z]", "One seed. It repeats, as the next six do",
      [](const Grid& grid, const Numbers& n) { return std::vector{point_at(grid, n, n.size())}; });
  add("--seed-grid", "NX,NY[,NZ]", "A lattice that fills the grid", lattice);
  add("--seed-random", "N[,KEY]", "Random seeds, the same on every run with one key", random);
  add("--seed-line", "X0,Y0[,Z0],X1,Y1[,Z1],N", "N seeds from one point to another", line);
  flags.text(
      "--seed-plane", "x=AT,N1,N2 | X0,Y0,Z0,X1,Y1,Z1,X2,Y2,Z2,N1,N2",
      "A lattice across the grid at one x, y or z, or between a corner and its two neighbours",
      [&](const std::string& value) { request.sources.push_back(plane_source(value)); },
      Repeats::yes);
  add("--seed-sphere", "X,Y[,Z],RADIUS,N", "N random seeds inside a sphere", sphere);
  flags.list("--evenly-spaced", "CELLS",
             "Fill the grid with lines this far apart, starting from any seeds above",
             [&](const Numbers& n) {
               if (n[0] <= 0) {
                 throw InputError(fmt::format("--evenly-spaced is {}; it must be above 0", n[0]));
               }
               request.spacing = n[0];
             });
}

}  // namespace clabi::tools
