"""clabi_embed_kernels and clabi_add_layout_check, from an install."""

import subprocess
import time

import pytest
from cmake_support import configure, install_and_move, need, need_layout_reader, run, write_project

FIND = "find_package(clabi REQUIRED COMPONENTS tools)\n"
PRINTER = """
#include <cstdio>
#include "kernels.hpp"
int main() { std::fputs(kernels::TEXT, stdout); }
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install_and_move(tmp_path_factory.mktemp("install"))


@pytest.fixture
def source(tmp_path):
    return tmp_path / "my project"


@pytest.fixture
def project(prefix, source):
    def make(text, files, *flags, **options):
        write_project(source, FIND + text, files)
        where = f"-DCMAKE_PREFIX_PATH={prefix}"
        return configure(source, source / "build", where, *flags, **options)

    return make


def embedding(name, *files):
    return f"""
        add_executable(app main.cpp)
        target_compile_options(app PRIVATE -Wall -Wextra -Wpedantic -Werror -DTEXT={name})
        target_include_directories(app PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${{CMAKE_SOURCE_DIR}}/inc>)
        clabi_embed_kernels(app kernels {" ".join(f"[[{file}]]" for file in files)})"""


def embedded(source):
    run("cmake", "--build", source / "build")
    return subprocess.check_output([source / "build" / "app"])


def preprocessed(text):
    words = subprocess.check_output(["c++", "-E", "-P", "-Werror", "-xc", "-"], input=text)
    return " ".join(words.decode().split())


def test_any_text_arrives_under_any_file_name(project, source):
    odd = bytes(byte for byte in range(1, 256) if byte != ord("\r"))
    text = odd + b')clabi" )" ??/ ${x} $<y> @z@ ]==] [ ; \\\n' * 3000
    files = {"2 d-flow.v1.cl": b"\xef\xbb\xbf" + text, "default.cl": "", "main.cpp": PRINTER}
    project(embedding("_2_d_flow_v1_cl", "2 d-flow.v1.cl", "default.cl"), files)
    assert embedded(source) == b'#line 1 "2 d-flow.v1.cl"\n' + text + b"\n"


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_includes_are_filled_in_and_followed_for_changes(project, source, generator):
    need("ninja" if generator == "Ninja" else "make")
    files = {
        "main.cpp": PRINTER,
        "cl/top.cl": '#include "once.h" // why\r\n'
        '/* a comment\n#include "guarded.h"\n*/ char* open = "/*"; // /*\n'
        '  #  include "guarded.h"\n#include "once.h"\n'
        '#ifdef __cplusplus\n#include "absent.h"\n#endif\n'
        "top __FILE__ __LINE__",
        "cl/once.h": "#pragma once\nonce __FILE__ __LINE__",
        "inc/guarded.h": '#ifndef G\n#define G\n#include "deep er/last.h"\n#endif\n',
        "inc/deep er/last.h": '#include "../guarded.h"\n/* */ old __LINE__\n',
    }
    project(embedding("top_cl", "cl/top.cl"), files, "-G", generator)
    expected = 'once "once.h" 2 char* open = "/*"; old 2 top "top.cl" 10'
    assert preprocessed(embedded(source)) == expected
    assert "Embedding" not in run("cmake", "--build", source / "build")

    time.sleep(0.05)  # for a later time stamp
    (source / "inc/deep er/last.h").write_text("new")
    assert preprocessed(embedded(source)) == expected.replace("old 2", "new")


def test_utf16_is_refused(project, source):
    project(embedding("a_cl", "a.cl"), {"a.cl": "kernel".encode("utf-16"), "main.cpp": PRINTER})
    assert "save it as UTF-8" in run("cmake", "--build", source / "build", ok=False)


def test_two_files_of_one_name_are_refused(project):
    message = project(embedding("k_cl", "a/k.cl", "b/k.cl"), {"main.cpp": PRINTER}, ok=False)
    assert "b/k.cl and another file would both be kernels::k_cl" in message


def test_the_layout_check_reads_headers_as_the_target_does(project, source):
    need_layout_reader()
    files = {
        "main.cpp": "",
        "inc/real.h": "#if WIDE && SIGN == ',' && defined(NDEBUG)\n"
        "typedef long Count;\n#else\ntypedef int Count;\n#endif\n",
        "host.h": "#include <real.h>\nstruct Params { char tag; Count count; };\n",
        "k.cl": '#include "real.h"\ntypedef struct { char tag; Count count; } Params;\n'
        "kernel void k(global Params* p) {}\n",
    }
    text = """
        add_library(settings INTERFACE)
        target_include_directories(settings INTERFACE inc /usr/include)
        target_compile_definitions(settings INTERFACE "SIGN=','" [[TITLE="it's a \\"b\\""]])
        foreach(name plain wide packed)
          add_library(${name} main.cpp)
          target_link_libraries(${name} PRIVATE settings)
          clabi_add_layout_check(${name} TARGET ${name} HOST host.h KERNEL k.cl)
        endforeach()
        target_compile_definitions(wide PRIVATE $<$<COMPILE_LANGUAGE:CXX>:WIDE=1>)
        target_compile_options(packed PRIVATE -fpack-struct -fno-gnu-unique)
        clabi_add_layout_check(both_wide TARGET wide HOST host.h KERNEL k.cl
                               OPTIONS --kernel-flags "-DWIDE -DNDEBUG -DSIGN=44")"""
    project(text, files, "-DCMAKE_BUILD_TYPE=Release")

    def check(name, ok):
        ctest = ["ctest", "--test-dir", source / "build", "--verbose", "--no-tests=error"]
        return run(*ctest, "-R", f"^{name}$", ok=ok)

    assert "struct Params: agrees" in check("plain", ok=True)
    assert "struct Params: agrees" in check("both_wide", ok=True)
    assert "count is at offset 8 on the host and 4" in check("wide", ok=False)
    assert "count is at offset 1 on the host and 4" in check("packed", ok=False)
