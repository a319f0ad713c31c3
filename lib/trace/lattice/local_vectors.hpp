#pragma once

#include <memory>
#include <mutex>

#include "clabi/field/vector_field.hpp"
#include "clabi/layout/vectors.hpp"
#include "field/floats.hpp"
#include "trace/lattice/host_values.hpp"

namespace clabi::detail {

class BufferReader;

/// A field's vectors along the axes of its own grid, with 0 across a plane grid, and what is known
/// of their values. Of a field in a file, that is at first just what a few rows show.
class LocalVectors {
 public:
  explicit LocalVectors(const VectorField& field);

  /// Any number of threads may call it at once.
  void read(const Region& region, std::span<float> out) const;
  /// With `padded`, four floats each and scaled. The result refers to this object.
  HostValues values(bool padded) const;

  /// Reads what has not been surveyed. `between` may throw, to stop it.
  void survey(const std::function<void()>& between);
  /// Takes in what reads have met. Returns true if that changes the unit or the scale.
  bool follow_reads();

  bool is_surveyed() const { return is_surveyed_; }
  bool may_be_invalid() const { return !is_surveyed_ || known_.floats.has_invalid; }
  /// The world's speed for a float of 1.
  double unit() const { return unit_; }
  /// Among the floats.
  float largest() const { return known_.floats.largest; }
  /// As Units::vectorScale.
  float scale() const;
  /// The largest of the components that became 0, as a part of the largest of all.
  double dropped_part() const;

 private:
  struct Seen {
    void add(const Seen& other);

    FloatSurvey floats;
    /// Before the unit divides it, and before turning.
    double largest_given = 0;
    float dropped = 0;
    bool drops_any = false;
  };

  Seen read_turned(const Region& region, std::span<float> out) const;
  void turn(std::span<float> vectors, Seen& seen) const;
  /// Adds the regions to what is known, in the unit that suits them.
  void look_at(const std::function<void()>& read_regions);
  void probe();
  /// The source, if it is on a device and signs are all the turning that it needs.
  const BufferReader* on_device() const;
  float3 signs_times(float factor) const;

  VectorField field_;
  std::shared_ptr<const RegionReader> source_;
  /// The source's numbers are multiples of the unit already.
  bool has_own_unit_;
  Matrix turn_;
  bool is_turned_;
  bool is_plane_;
  double unit_ = 1;
  bool is_surveyed_ = false;
  Seen known_;
  mutable std::mutex mutex_;
  mutable Seen met_;
};

}  // namespace clabi::detail
