pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)

add_library(test_math_functions OBJECT functions.c)
target_link_libraries(test_math_functions PUBLIC weft_test_support)
weft_add_kernels(test_math_functions function_kernels.h)

weft_add_test(accuracy USES test_math_functions PkgConfig::MPFR)
weft_add_test(same_bits USES test_math_functions BACKENDS cpu sim cuda)
weft_add_test(names KERNELS name_kernels.h BACKENDS cpu sim cuda)
weft_add_test(random KERNELS random_kernels.h USES Weft::weft BACKENDS cpu sim cuda)
weft_add_python_test(building)

# Takes minutes on many cores, so it is run by hand: see CONTRIBUTING.md.
add_executable(all_floats all_floats.c)
target_link_libraries(all_floats PRIVATE test_math_functions Threads::Threads)
