# Programs that tools/test_hdf5_damage.py runs on the files that it writes.
add_executable(clabi-flip-bytes flip_bytes.cpp)
add_executable(clabi-hdf5-app hdf5_app.cpp)
foreach(target clabi-flip-bytes clabi-hdf5-app)
  target_link_libraries(${target} PRIVATE clabi::io fmt::fmt)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
target_include_directories(clabi-hdf5-app PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_include_directories(clabi-hdf5-app SYSTEM PRIVATE ${CLABI_HDF5_INCLUDE_DIRS})
