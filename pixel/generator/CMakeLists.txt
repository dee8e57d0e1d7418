pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)

# Linked into the program and the tests. It has its own copy of the parsers, which libweft hides.
add_library(weft_pixel_generator STATIC
  src/detector.c src/event_file.c src/hits.c src/packer.c src/sample.c ../src/conditions/files.c)
target_include_directories(weft_pixel_generator PUBLIC include PRIVATE ../src)
target_link_libraries(weft_pixel_generator PUBLIC Weft::weft PRIVATE PkgConfig::ISAL)
