pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# A command is one file here, with a line in src/commands.h.
file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(weft_app STATIC ${sources})
target_include_directories(weft_app PUBLIC include)
target_link_libraries(weft_app PUBLIC Weft::weft PRIVATE weft_pixel_generator PkgConfig::JANSSON Threads::Threads m)

add_executable(weft_program main.c)
set_target_properties(weft_program PROPERTIES OUTPUT_NAME weft)
target_link_libraries(weft_program PRIVATE weft_app)
