# clabi's two public functions. Names that begin with an underscore are private.
cmake_policy(VERSION 3.25)

# clabi_embed_kernels(<target> <namespace> <file>...)
# Gives <target> the header <namespace>.hpp, where the text of blur.cl is <namespace>::blur_cl.
function(clabi_embed_kernels target namespace)
  if(NOT TARGET "${target}" OR NOT namespace MATCHES "^[A-Za-z_][A-Za-z0-9_]*$" OR ARGC LESS 3)
    message(FATAL_ERROR "clabi_embed_kernels takes a target that exists, a C++ name and files, "
                        "as in clabi_embed_kernels(app kernels blur.cl)")
  endif()
  set(names "")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER "${name}" name)
    if(name IN_LIST names)
      message(FATAL_ERROR "clabi_embed_kernels: ${file} and another file would both be "
                          "${namespace}::${name}; embed one of them under another namespace")
    endif()
    list(APPEND names ${name})
  endforeach()
  _clabi_embed(${target} ${namespace} ${namespace} "${names}" "${ARGN}")
endfunction()

# clabi_add_layout_check(<name> [TARGET <target>] HOST <file>... KERNEL <file>...
#                        [OPTIONS <flag>...])
# Adds the test <name>, which runs clabi-layout-check.
function(clabi_add_layout_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" TARGET "HOST;KERNEL;OPTIONS")
  if(NOT arg_HOST OR NOT arg_KERNEL OR DEFINED arg_UNPARSED_ARGUMENTS
     OR (DEFINED arg_TARGET AND NOT TARGET "${arg_TARGET}"))
    message(FATAL_ERROR "clabi_add_layout_check takes <name> [TARGET <target that exists>] "
                        "HOST <file>... KERNEL <file>... [OPTIONS <flag>...]")
  endif()
  get_property(absence GLOBAL PROPERTY clabi_tools_absence)
  if(NOT absence)
    get_property(absence GLOBAL PROPERTY clabi_layout_reader_absence)
  endif()
  if(absence)
    message(FATAL_ERROR "clabi_add_layout_check needs clabi-layout-check and its reader of "
                        "source files, which this clabi lacks: ${absence}")
  endif()

  string(MAKE_C_IDENTIFIER "${name}" identifier)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/clabi_checks/${identifier}")
  set(flags "")
  if(DEFINED arg_TARGET)
    _clabi_note_flags(${arg_TARGET} "${folder}" flags)
  endif()
  _clabi_make_absolute(arg_HOST)
  _clabi_make_absolute(arg_KERNEL)
  add_test(NAME "${name}"
    COMMAND "${CMAKE_COMMAND}" "-DTOOL=$<TARGET_FILE:clabi::layout-check>" "-DFLAGS=${flags}"
            "-DHOST=${arg_HOST}" "-DKERNEL=${arg_KERNEL}" "-DOPTIONS=${arg_OPTIONS}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run-layout-check.cmake"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  # As a subproject, clabi builds only what something depends on.
  if(TARGET clabi-layout-check AND NOT TARGET clabi_layout_check_wanted)
    add_custom_target(clabi_layout_check_wanted ALL)
    add_dependencies(clabi_layout_check_wanted clabi-layout-check)
  endif()
endfunction()

function(_clabi_embed target header namespace names files)
  set(step "clabi_embed.${target}.${header}")
  if(TARGET ${step})
    message(FATAL_ERROR "${target} has the header ${header}.hpp already; list all its files in "
                        "one call, or choose another namespace")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/clabi_embedded/${target}")
  set(output "${folder}/${header}.hpp")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write-embedded.cmake")
  _clabi_note_flags(${target} "${folder}/${header}.flags" flags)
  _clabi_make_absolute(files)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DNAMESPACE=${namespace}" "-DNAMES=${names}"
            "-DFILES=${files}" "-DFLAGS=${flags}" -P "${script}"
    DEPENDS ${files} "${flags}" "${script}"
    DEPFILE "${output}.d"
    COMMENT "Embedding ${header}.hpp"
    VERBATIM)
  # A target of its own works from any folder, not just from that of ${target}.
  add_custom_target(${step} DEPENDS "${output}")
  add_dependencies(${target} ${step})
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()

# Writes a script that sets `folders`, `definitions`, `options` and `flags` as the target has them,
# and puts its path in `result`. Only a generated file can ask for those of one language.
function(_clabi_note_flags target folder result)
  set(language C)
  if(CMAKE_CXX_COMPILER_LOADED)
    set(language CXX)
  endif()
  set(configuration_flags "")
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${configuration}" upper)
    string(APPEND configuration_flags
           "set(flags_${upper} [==[${CMAKE_${language}_FLAGS_${upper}}]==])\n")
  endforeach()
  file(GENERATE OUTPUT "${folder}/$<CONFIG>/flags.cmake" CONTENT "${configuration_flags}
set(flags [==[${CMAKE_${language}_FLAGS}]==])
string(APPEND flags \" \${flags_$<UPPER_CASE:$<CONFIG>>}\")
set(options [==[$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>]==])
set(definitions [==[$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>]==])
set(folders [==[$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>]==])
set(system_folders [==[${CMAKE_${language}_IMPLICIT_INCLUDE_DIRECTORIES}]==])
list(REMOVE_ITEM folders \"\" \${system_folders})
" CONDITION $<COMPILE_LANGUAGE:${language}> TARGET ${target})
  set(${result} "${folder}/$<CONFIG>/flags.cmake" PARENT_SCOPE)
endfunction()

function(_clabi_make_absolute list_name)
  set(paths "")
  foreach(path IN LISTS ${list_name})
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    list(APPEND paths "${path}")
  endforeach()
  set(${list_name} "${paths}" PARENT_SCOPE)
endfunction()
