// Ranges that their groups do not divide.

#include "clabi/compute.hpp"
#include "compute/opencl.hpp"
#include "support/testing.hpp"

using namespace clabi;
using namespace clabi::testing;

namespace {

using Numbers = std::vector<int>;

/// Runs the kernel `k` of `source` on a buffer of `count` zeros.
Numbers run_over(const Range& range, std::size_t count, const std::string& source,
                 const std::string& flags = "") {
  const Kernel<Buffer<int>> kernel(device(), source, "k", {.flags = flags});
  const Buffer<int> out(device(), Numbers(count));
  kernel(range, out);
  return out.read();
}

void refuses_ragged_range(const std::string& source, std::string_view cause,
                          const std::string& flags = "") {
  CAPTURE(source);
  check_refusal([&] { run_over(Range{10}.in_groups_of(4), 16, source, flags); },
                {"the range 10 is no multiple of the group 4", cause, "round the range up"});
}

/// The flag for a language that has the work-item functions of OpenCL 2.0.
std::string version_2_flag() {
  const std::string version = cl::Device(device().id(), true).getInfo<CL_DEVICE_VERSION>();
  return version.starts_with("OpenCL 3") ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
}

const std::string fixed_groups = "kernel __attribute__((reqd_work_group_size(4, 1, 1))) ";

}  // namespace

TEST_CASE("a kernel that relies on its required group size is refused a ragged range") {
  const std::string sum = fixed_groups + R"(void k(global int* out) {
      local int ones[4];
      ones[get_local_id(0)] = 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) == 0 && get_local_size(0) > 0) atomic_add(out, ones[0] + ones[1] + ones[2] + ones[3]);
    })";
  CHECK(run_over(Range{12}, 1, sum) == Numbers{12});
  refuses_ragged_range(sum, "may rely on full groups");
  refuses_ragged_range(
      fixed_groups + "void k(global int* out) { if (get_local_id(0) == 3) atomic_inc(out); }",
      "`get_local_id`");
}

TEST_CASE("work-items that stand alone may have a required group size, even from a macro") {
  CHECK(run_over(Range{6}, 8,
                 "#define KERNEL " + fixed_groups +
                     "\nvoid unused() { barrier(CLK_LOCAL_MEM_FENCE); }"
                     "\nKERNEL void k(global int* out) { out[get_global_id(0)] += 1; }") ==
        Numbers{1, 1, 1, 1, 1, 1, 0, 0});
}

TEST_CASE("every work-item function answers for the whole range") {
  const Numbers found = run_over(Range{5, 3, 3}.in_groups_of(4, 2, 2), 45 * 8, R"(
    kernel void k(global int* out) {
      global int* row = out + 8 * get_global_linear_id();
      uint next = 0;
      row[0] = get_global_id(0) + 10 * get_global_id(1) + 100 * get_global_id(2);
      row[1] = get_enqueued_local_size(0) + 10 * get_enqueued_local_size(1) + 100 * get_enqueued_local_size(2);
      row[2] = get_local_size(0) + 10 * get_local_size(2);
      row[3] = get_local_linear_id();
      row[4] = get_group_id(next++);
      row[5] = next + 10 * get_group_id(2) + 100 * get_global_offset(0);
      row[6] = get_num_groups(0) + 10 * get_num_groups(1) + 100 * get_work_dim();
      row[7] = get_global_size(0) + 10 * get_global_size(2);
    })",
                                 version_2_flag());
  Numbers expected;
  for (int i = 0; i < 45; ++i) {
    const int x = i % 5;
    const int y = i / 5 % 3;
    const int z = i / 15;
    const int width = x < 4 ? 4 : 1;
    const int height = y < 2 ? 2 : 1;
    expected.insert(expected.end(),
                    {x + 10 * y + 100 * z, 224, width + (z < 2 ? 20 : 10),
                     x % 4 + width * (y % 2 + height * (z % 2)), x / 4, 1 + 10 * (z / 2), 322, 35});
  }
  CHECK(found == expected);
}

TEST_CASE("a call that cannot be corrected is refused, wherever it hides") {
  const std::string kernel = "\nkernel void k(global int* out) { out[get_global_id(0)] = GROUP; }";
  refuses_ragged_range(kernel, "get_group_id", "-DGROUP=get_group_id(0)");
  refuses_ragged_range("#define ID(of) get_##of##_id(0)\n#define GROUP ID(group)" + kernel,
                       "get_group_id");
  refuses_ragged_range("int at() { return get_global_linear_id(); }\n#define GROUP at()" + kernel,
                       "get_global_linear_id", version_2_flag());
  refuses_ragged_range(
      "kernel void other(global int* out) { *out = get_num_groups(0); }\n"
      "kernel void k(global int* out) { other(out + get_global_id(0)); }",
      "get_num_groups");
  refuses_ragged_range(
      "kernel void k(global int* out) {"
      "  out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 1; }",
      "is not where such a group begins");
}

TEST_CASE("an included file is read, and refused only for what the kernel calls in it") {
  const ScratchFolder folder;
  folder.write("sizes.h",
               "int twice(int n) { return 2 * n; }\nint all() { return get_global_size(0); }");
  const std::string flags = "-I " + folder.for_driver();
  const std::string start =
      "#include \"sizes.h\"\nkernel void k(global int* out) { out[get_global_id(0)] = ";
  CHECK(run_over(Range{3}.in_groups_of(2), 3, start + "twice(get_global_size(0)); }", flags) ==
        Numbers{6, 6, 6});
  refuses_ragged_range(start + "all(); }", "get_global_size", flags);
}
