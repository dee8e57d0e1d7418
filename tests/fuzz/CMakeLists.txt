# libFuzzer targets, for a clang build with WEFT_SANITIZE=fuzzer-no-link,...: see scripts/fuzz.
if(NOT WEFT_SANITIZE MATCHES fuzzer-no-link)
  return()
endif()

add_custom_target(fuzzers)

function(weft_add_fuzzer name)
  add_executable(fuzz_${name} ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE Weft::device)
  target_include_directories(fuzz_${name} PRIVATE $<TARGET_PROPERTY:weft,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

# The parsers are hidden in the library, so these targets have their own copy.
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
set(raw_sources dump.c fragments.c frd.c identify.c patatrack.c tcds.c view.c)
list(TRANSFORM raw_sources PREPEND ${PROJECT_SOURCE_DIR}/io/src/raw/)
foreach(format patatrack frd dump)
  weft_add_fuzzer(${format} raw.c ${raw_sources})
  target_compile_definitions(fuzz_${format} PRIVATE FORMAT=raw_${format})
  target_include_directories(fuzz_${format} PRIVATE ${PROJECT_SOURCE_DIR}/io/src)
  target_link_libraries(fuzz_${format} PRIVATE PkgConfig::ISAL)
endforeach()

find_package(ZLIB REQUIRED)
weft_add_fuzzer(inflate inflate.c)
weft_add_kernels(fuzz_inflate ${PROJECT_SOURCE_DIR}/io/src/deflate/inflate_kernels.h)
target_include_directories(fuzz_inflate PRIVATE ${PROJECT_SOURCE_DIR}/io/src)
target_link_libraries(fuzz_inflate PRIVATE ZLIB::ZLIB)

foreach(name config expressions)
  weft_add_fuzzer(${name} ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE Weft::weft)
endforeach()

weft_add_fuzzer(cabling conditions.c)
weft_add_fuzzer(gains conditions.c)
weft_add_fuzzer(pixel pixel.c)
target_compile_definitions(fuzz_gains PRIVATE GAINS)
foreach(target fuzz_cabling fuzz_gains fuzz_pixel)
  target_link_libraries(${target} PRIVATE weft_pixel_generator)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/pixel/src ${PROJECT_SOURCE_DIR}/pixel/generator/src)
endforeach()
