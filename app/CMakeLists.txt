pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# A command is one file here, with a line in src/commands.h.
file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_executable(weft_program ${sources})
set_target_properties(weft_program PROPERTIES OUTPUT_NAME weft)
target_link_libraries(weft_program PRIVATE Weft::weft weft_pixel_generator PkgConfig::JANSSON Threads::Threads m)
