# Language level, warnings, sanitizers and output folders for everything in this tree.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

set(weft_c_flags -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                 -Wno-missing-field-initializers -ffp-contract=off)
if(WEFT_WERROR)
  list(APPEND weft_c_flags -Werror)
endif()
if(WEFT_ASSERT)
  list(APPEND weft_c_flags -UNDEBUG)
endif()
if(WEFT_SANITIZE)
  list(APPEND weft_c_flags -fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${weft_c_flags}>")

# Only an example and some tests are C++.
set(weft_cxx_flags ${weft_c_flags})
list(REMOVE_ITEM weft_cxx_flags -Wpedantic -Wstrict-prototypes -Wmissing-prototypes -UNDEBUG)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${weft_cxx_flags}>")

add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
