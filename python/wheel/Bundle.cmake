# Puts into the wheel what auditwheel cannot find: a library that is opened at run time, and data.
set(bundle DESTINATION clabi/bundle COMPONENT python)
pkg_check_modules(CLABI_FONTCONFIG REQUIRED IMPORTED_TARGET fontconfig)
target_link_libraries(clabi_python PRIVATE PkgConfig::CLABI_FONTCONFIG)
target_compile_definitions(clabi_python PRIVATE CLABI_BUNDLES_FONT)
find_file(CLABI_FONT DejaVuSans.ttf PATH_SUFFIXES share/fonts/truetype/dejavu REQUIRED)
find_path(CLABI_UNITS udunits2.xml PATH_SUFFIXES share/xml/udunits share/udunits REQUIRED)
file(GLOB units "${CLABI_UNITS}/*.xml")
install(FILES "${CLABI_FONT}" ${units} ${bundle})

get_filename_component(name "${clabi_hdf5_library}" NAME)
install(FILES "${clabi_hdf5_link}" RENAME "${name}" ${bundle})
