#pragma once

// The requests and answers that pass between the tool and its child processes.

#include <cstddef>
#include <string>
#include <vector>

#include "clabi/layout/layout.hpp"

namespace clabi::tools {

/// The kinds of member that a Layout shows as an integer, though they are not plain integers.
enum class SpecialType { none, pointer, boolean, size_type, bit_field, opaque };

struct MemberFacts {
  /// The member's path, as detail::member_rows() gives it.
  std::string path;
  /// The type as the source spells it.
  std::string spelling;
  /// The file and line as a build log would give them: "params.h:12:".
  std::string place;
  SpecialType special = SpecialType::none;
  /// Whether the kernel files also define a macro with this member's name.
  bool has_macro = false;
};

/// An enum in the user's source. One without a name has an empty `name`.
struct EnumFacts {
  std::string name;
  Scalar scalar = Scalar::i32;
  std::vector<Enumerator> enumerators;

  bool operator==(const EnumFacts&) const = default;
};

/// A struct or union in the user's source.
struct Record {
  /// The qualified names of the tag and of its typedefs. Reports show the first.
  std::vector<std::string> names;
  /// How the source's own language refers to it, such as "struct Node".
  std::string spelling;
  std::string file;
  unsigned line = 0;
  /// A union's members overlap. The members of bases and of anonymous structs are flattened.
  Layout layout;
  std::vector<MemberFacts> members;
  /// Why the layout cannot be trusted.
  std::vector<std::string> problems;
  /// The enums that are types of its members.
  std::vector<EnumFacts> enums;
};

/// Where a parameter's data lies. Images and samplers are `other`.
enum class Space { value, global, constant, local, other };

struct KernelParameter {
  std::string name;
  Space space = Space::other;
  /// An index into Reading::records, or -1 if the value or element is no struct.
  int record = -1;
  /// The layout of a scalar or vector value.
  Layout layout;
  /// Why the parameter's type is not known.
  std::string problem;
};

struct KernelSignature {
  std::string name;
  std::vector<KernelParameter> parameters;
};

struct ReadRequest {
  bool is_opencl = false;
  /// Absolute paths, in order.
  std::vector<std::string> files;
  std::vector<std::string> flags;
  /// The target triple, or empty for this machine.
  std::string target;
  std::string sysroot;
  /// The folder of a compile_commands.json.
  std::string database;
  /// The structs to report, besides those that kernels take. On the host, none means all that
  /// the files themselves define.
  std::vector<std::string> wanted;
};

struct Reading {
  std::string target;
  std::vector<Record> records;
  std::vector<KernelSignature> kernels;
  /// The enums that the files define, whether or not a struct has one as a member.
  std::vector<EnumFacts> enums;
  std::vector<std::string> missing_includes;
  /// All the compiler's other errors, wherever they are.
  std::vector<std::string> errors;
};

struct DeviceEntry {
  /// An index into Device::all().
  std::size_t index = 0;
  std::string description;
  bool has_double = false;
};

struct ProbedParameter {
  Space space = Space::value;
  std::string type;
  Layout layout;
};

struct ProbeRequest {
  enum class Job { list_devices, measure, send, plain_shape, shape_through_clabi };
  Job job = Job::list_devices;
  std::size_t device = 0;
  /// The selector of devices to list, or the name of the built-in shape.
  std::string subject{};
  std::string source{};
  std::string flags{};
  std::vector<ProbedParameter> parameters{};
};

enum class Outcome {
  intact,
  /// The values arrived because clabi passed them in a buffer.
  rerouted,
  wrong_values,
  refused,
  build_failed,
  /// The device lacks a type, or clabi refuses such a struct.
  unsupported,
  crashed,
  timed_out,
  failed,
  not_run,
};

struct ProbeAnswer {
  Outcome outcome = Outcome::intact;
  std::string detail{};
  std::vector<DeviceEntry> devices{};
  std::vector<Layout> measured{};
};

/// Convert the requests and answers above to and from JSON.
template <class Message>
std::string encode(const Message& message);
template <class Message>
Message decode(const std::string& text);

}  // namespace clabi::tools
