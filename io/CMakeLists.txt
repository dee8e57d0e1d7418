pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)

weft_add_package(io SOURCES src/discard.c src/input_file.c src/types.c USES weft_core PRIVATE PkgConfig::ISAL Threads::Threads)
add_subdirectory(src/hdf5)
add_subdirectory(src/raw)
