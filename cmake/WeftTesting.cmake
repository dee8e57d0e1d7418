# Registers tests with CTest as <folder>.<name>, or <folder>.<name>.<backend> once for each of
# BACKENDS. A test exits with 77 if it lacks a GPU or the reference data, and shows as skipped.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(WEFT_PYTHON python3 DOC "A Python with the packages of tests/requirements.txt")
set(WEFT_REFERENCE_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH "The reference pixel data")

function(weft_register_test name backends)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  if(NOT backends)
    set(backends any)
  endif()
  foreach(backend IN LISTS backends)
    string(REGEX REPLACE "\\.any$" "" test ${folder}.${name}.${backend})
    add_test(NAME ${test} COMMAND ${ARGN})
    set(environment WEFT_TEST_BACKEND=${backend} WEFT_TEST_BUILD=${PROJECT_BINARY_DIR}
                    WEFT_TEST_DATA=${WEFT_REFERENCE_DATA} WEFT_TEST_SANITIZE=${WEFT_SANITIZE})
    set_tests_properties(${test} PROPERTIES
      SKIP_RETURN_CODE 77 TIMEOUT 600 LABELS ${backend} ENVIRONMENT "${environment}")
  endforeach()
endfunction()

# weft_add_test(<name> [SOURCES <file>...] [KERNELS <header>...] [USES <target>...] [BACKENDS <name>...])
# Builds test_<name>.c, a cmocka program.
function(weft_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;USES;BACKENDS")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(target test_${folder}_${name})
  add_executable(${target} test_${name}.c ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE weft_test_support ${arg_USES})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  if(arg_KERNELS)
    weft_add_kernels(${target} ${arg_KERNELS})
  endif()
  weft_register_test(${name} "${arg_BACKENDS}" ${target})
endfunction()

# weft_add_python_test(<name> [BACKENDS <name>...])
# Runs test_<name>.py with pytest.
function(weft_add_python_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BACKENDS")
  weft_register_test(${name} "${arg_BACKENDS}"
    ${WEFT_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endfunction()
