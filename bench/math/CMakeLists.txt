# The same kernels twice: with the platform's functions, and with Weft's.
add_library(math_bench_platform OBJECT loops.c)
target_link_libraries(math_bench_platform PRIVATE Weft::device)
target_compile_definitions(math_bench_platform PRIVATE WEFT_PLATFORM_MATH)
weft_add_kernels(math_bench_platform loop_kernels.h)

add_executable(math_bench math_bench.c loops.c)
target_link_libraries(math_bench PRIVATE Weft::device math_bench_platform)
weft_add_kernels(math_bench loop_kernels.h)
