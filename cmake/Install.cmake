include(CMakePackageConfigHelpers)
set(clabi_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/clabi")

install(DIRECTORY include/clabi TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT clabi-targets NAMESPACE clabi:: DESTINATION "${clabi_package_dir}")
configure_package_config_file(cmake/clabi-config.cmake.in clabi-config.cmake
                              INSTALL_DESTINATION "${clabi_package_dir}")
write_basic_package_version_file(clabi-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/clabi-config.cmake"
              "${PROJECT_BINARY_DIR}/clabi-config-version.cmake"
        DESTINATION "${clabi_package_dir}")
