# The library's parts, and the choice of which to build. An optional part's CMakeLists.txt reads:
#   find_package(Foo QUIET)
#   clabi_part_needs(Foo_FOUND "Foo (Debian and Ubuntu: libfoo-dev)")
#   clabi_library(foo .)
#   target_link_libraries(clabi_foo PUBLIC clabi::trace Foo::Foo)

string(COMPARE NOTEQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" clabi_is_subproject)

# clabi_part_option(PART DEFAULT WHAT) makes the option CLABI_BUILD_<PART>.
function(clabi_part_option part default what)
  string(TOUPPER "CLABI_BUILD_${part}" option)
  if(NOT DEFINED ${option})
    set(${option} ${default} CACHE STRING "Build ${what}: ON, OFF, or AUTO if nothing is missing")
    set_property(CACHE ${option} PROPERTY STRINGS AUTO ON OFF)
  endif()
endfunction()

# clabi_add_part(PART FOLDER [NEEDED_PART...]) adds FOLDER, unless the option for PART is OFF.
function(clabi_add_part clabi_part folder)
  string(TOUPPER "CLABI_BUILD_${clabi_part}" clabi_option)
  if(NOT ${clabi_option})
    set_property(GLOBAL PROPERTY clabi_${clabi_part}_absence "${clabi_option} was OFF")
    return()
  endif()
  foreach(needed IN LISTS ARGN)
    clabi_part_needs("TARGET;clabi::${needed}" "the part ${needed}")
  endforeach()
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  else()
    clabi_leave_out("the folder ${folder}")
  endif()
endfunction()

# clabi_part_needs(CONDITION WHAT), in a part's folder, leaves the folder if CONDITION is false.
# That is reported, and it is an error if the part was asked for.
macro(clabi_part_needs condition what)
  if(NOT (${condition}))
    clabi_leave_out("${what}")
    return()
  endif()
endmacro()

function(clabi_leave_out what)
  string(TOUPPER "${${clabi_option}}" choice)
  if(NOT choice STREQUAL "AUTO")
    message(FATAL_ERROR "${clabi_option} is ${${clabi_option}}, but that needs ${what}. "
                        "Provide it, or configure with -D${clabi_option}=OFF.")
  endif()
  set_property(GLOBAL PROPERTY clabi_${clabi_part}_absence "it needs ${what}")
  clabi_report_absence("${clabi_part}" "${what}")
endfunction()

function(clabi_report_absence feature what)
  set_property(GLOBAL APPEND PROPERTY clabi_left_out "${feature}")
  if(PROJECT_IS_TOP_LEVEL)
    message(NOTICE "clabi: left out: ${feature}, for want of ${what}")
  else()
    message(STATUS "clabi: left out: ${feature}, for want of ${what}")
  endif()
endfunction()

# clabi_library(PART FOLDER...) makes clabi::PART from the sources in those folders.
function(clabi_library part)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  list(TRANSFORM patterns REPLACE "^\\./" "")
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(clabi_${part} ${sources})
  add_library(clabi::${part} ALIAS clabi_${part})
  set_target_properties(clabi_${part} PROPERTIES
    EXPORT_NAME ${part} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    SYSTEM ${clabi_is_subproject})
  set_property(TARGET clabi_${part} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  target_compile_features(clabi_${part} PUBLIC cxx_std_20)
  target_include_directories(clabi_${part}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    PRIVATE "${PROJECT_SOURCE_DIR}/lib")
  target_link_libraries(clabi_${part} PRIVATE fmt::fmt Threads::Threads)
  install(TARGETS clabi_${part} EXPORT clabi-${part}-targets
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

# clabi_tool(NAME) installs the program clabi-NAME, and exports it as clabi::NAME.
function(clabi_tool name)
  add_executable(clabi::${name} ALIAS clabi-${name})
  set_target_properties(clabi-${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS clabi-${name} EXPORT clabi-tools-targets)
endfunction()

# clabi_embed(TARGET NAME FILE...) gives TARGET a header NAME.hpp. In the namespace
# clabi::detail::NAME it holds each file's text, named after the file.
function(clabi_embed target name)
  list(TRANSFORM ARGN REPLACE "^.*/|\\.[a-z]+$" "" OUTPUT_VARIABLE stems)
  _clabi_embed(${target} ${name} clabi::detail::${name} "${stems}" "${ARGN}")
endfunction()
