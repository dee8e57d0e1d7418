add_library(weft_test_trial STATIC trial.c)
target_include_directories(weft_test_trial PUBLIC ${PROJECT_SOURCE_DIR}/testmodules/include)
target_compile_definitions(weft_test_trial PUBLIC TEST_MODULES="$<TARGET_FILE:weft_testmodules>"
                                                  SECOND_PLUGIN="$<TARGET_FILE:weft_second_plugin>")
target_link_libraries(weft_test_trial PUBLIC Weft::weft weft_test_support Threads::Threads)

weft_add_plugin(weft_second_plugin SOURCES second_plugin.c KERNELS second_plugin_kernels.h)
target_include_directories(weft_second_plugin PRIVATE ${PROJECT_SOURCE_DIR}/testmodules/include)
add_dependencies(weft_test_trial weft_testmodules weft_second_plugin)

foreach(name consumers harness hooks jobs)
  weft_add_test(${name} USES weft_test_trial BACKENDS cpu sim cuda)
endforeach()
foreach(name reasons sizes)
  weft_add_test(${name} KERNELS ${name}_kernels.h USES weft_test_trial BACKENDS cpu sim cuda)
endforeach()
weft_add_test(streams USES weft_test_trial BACKENDS sim cuda)
weft_add_test(relations KERNELS relation_kernels.h USES weft_test_trial BACKENDS cpu sim cuda)
weft_add_test(corners USES weft_test_trial BACKENDS cpu sim)
foreach(name graph run_time sources)
  weft_add_test(${name} USES weft_test_trial)
endforeach()
weft_add_test(sweep SOURCES failing_malloc.c USES weft_test_trial BACKENDS sim)

# Scopes are hidden in libweft, so this takes the package itself.
weft_add_test(blocks USES weft_core weft_dataformats)
target_include_directories(test_core_blocks PRIVATE ${PROJECT_SOURCE_DIR}/core/src)

weft_add_python_test(layers)
