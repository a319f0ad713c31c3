#include "layout-check/reader/stand_ins.hpp"

#include <fmt/format.h>

#include "stand_in_sources.hpp"
#include "support/text.hpp"

namespace clabi::tools {
namespace {

constexpr const char* opencl_c_headers =
    "CL/cl.h CL/cl_ext.h CL/cl_gl.h CL/cl_half.h CL/cl_platform.h CL/cl_version.h CL/opencl.h "
    "OpenCL/cl.h OpenCL/cl_platform.h OpenCL/opencl.h";
constexpr const char* opencl_cpp_headers = "CL/cl.hpp CL/cl2.hpp CL/opencl.hpp OpenCL/cl.hpp";

constexpr const char* c_headers =
    "assert.h complex.h ctype.h errno.h fcntl.h fenv.h inttypes.h locale.h malloc.h math.h "
    "memory.h pthread.h setjmp.h signal.h stdio.h stdlib.h string.h strings.h sys/stat.h "
    "sys/time.h sys/types.h time.h unistd.h wchar.h wctype.h windows.h Windows.h";

constexpr const char* cpp_headers =
    "algorithm any array atomic bit bitset cassert cctype cerrno cfloat charconv chrono cinttypes "
    "climits cmath compare complex concepts condition_variable csignal cstdarg cstddef cstdint "
    "cstdio cstdlib cstring ctime deque exception filesystem format fstream functional future "
    "initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map memory "
    "mutex new numbers numeric optional ostream queue random ranges regex set span sstream stack "
    "stdexcept string string_view system_error thread tuple type_traits typeinfo unordered_map "
    "unordered_set utility variant vector version";

}  // namespace

std::vector<VirtualFile> stand_in_headers() {
  namespace sources = detail::stand_in_sources;
  std::vector<VirtualFile> files;
  const auto add = [&](const char* folder, const char* names, const char* text) {
    for (const std::string_view name : detail::words_of(names)) {
      files.push_back({fmt::format("{}/{}", folder, name), text});
    }
  };
  add(opencl_stand_in_folder, opencl_c_headers, sources::opencl_types);
  add(opencl_stand_in_folder, opencl_cpp_headers, "#include <CL/cl.h>\n#include <array>\n");
  add(standard_stand_in_folder, c_headers, sources::c_library);
  add(standard_stand_in_folder, cpp_headers, sources::cpp_library);
  return files;
}

}  // namespace clabi::tools
