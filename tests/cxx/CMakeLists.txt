enable_language(CXX)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

weft_add_test(fields SOURCES fields.cpp USES Weft::weft)
target_compile_features(test_cxx_fields PRIVATE cxx_std_17)
target_compile_options(test_cxx_fields PRIVATE -Wpedantic)

# Each of these builds fields.cpp with one member of the wrong type.
foreach(mistake PARAM PORT)
  string(TOLOWER ${mistake} name)
  add_test(NAME cxx.wrong_type.${name}
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only -DMISTAKE_${mistake}
            "-I$<JOIN:$<TARGET_PROPERTY:weft,INCLUDE_DIRECTORIES>,;-I>"
            ${CMAKE_CURRENT_SOURCE_DIR}/fields.cpp
    COMMAND_EXPAND_LISTS)
  set_tests_properties(cxx.wrong_type.${name} PROPERTIES
    ENVIRONMENT LC_ALL=C PASS_REGULAR_EXPRESSION "error: (no matching function|could not convert)[^\n]*weft_")
endforeach()

weft_add_test(matrices SOURCES matrices.cpp KERNELS matrix_kernels.hpp USES Eigen3::Eigen
              BACKENDS cpu sim cuda)
