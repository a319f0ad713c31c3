#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "clabi/trace.hpp"

namespace clabi::tools {

enum class Destination { device_memory, reused_host_memory, new_result, exponents };

/// What the device holds. With a quarter of the field, lines have all the room that they want, or
/// share the limit as they do under --memory-limit.
enum class Room { all, quarter_of_field, quarter_by_limit };

/// What a workload traces.
struct Subject {
  /// On a warped mesh, each call gives a field whose set-up is still to be done.
  std::function<VectorField()> field;
  std::function<std::vector<Point>(std::size_t count)> seeds;
  /// Of a warped mesh's arrays, and 0 for any other field.
  std::size_t mesh_bytes = 0;
};

/// Workloads that follow each other share a field of the same name.
struct FieldRecipe {
  std::string name;
  std::function<Subject()> make;
};

struct Workload {
  std::string name;
  std::string description;
  FieldRecipe field;
  std::size_t seeds;
  TraceOptions options;
  Destination destination = Destination::device_memory;
  /// For an H100 or an H200, or 0.
  double target_steps_a_second = 0;
  double target_seconds = 0;
  /// The workload of which this one is ten times as much in some way, or the same in less room.
  std::string base{};
  Room room = Room::all;
  /// For an H100 or an H200, or 0.
  double target_cells_a_second = 0;
  /// With these counts of particles, it traces the unsteady double gyre and has no `field`.
  std::array<std::size_t, 3> lattice{};

  bool is_on_gyre() const { return lattice[0] > 0; }
};

/// `seeds` is the number for the ABC workload, and the others follow it. `mesh_size` counts the
/// points along an index of the warped meshes, and `time_step` is that of gyre-fixed.
std::vector<Workload> all_workloads(std::size_t seeds, std::size_t mesh_size, double time_step);

/// Forward from random seeds, into a new result.
Workload file_workload(const std::filesystem::path& path, std::size_t seeds, TraceOptions options);

}  // namespace clabi::tools
