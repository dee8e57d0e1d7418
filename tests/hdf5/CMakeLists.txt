# Preloaded into the program, so it must not need a sanitizer's runtime.
add_library(weft_bad_disk MODULE bad_disk.c)
target_link_libraries(weft_bad_disk PRIVATE Threads::Threads)
set_target_properties(weft_bad_disk PROPERTIES C_VISIBILITY_PRESET default)
target_compile_options(weft_bad_disk PRIVATE -fno-sanitize=all)
target_link_options(weft_bad_disk PRIVATE -fno-sanitize=all)

weft_add_test(library USES Weft::weft Threads::Threads)
weft_add_python_test(output BACKENDS cpu sim cuda)
weft_add_python_test(deflate BACKENDS cpu sim cuda)
weft_add_python_test(device_codec BACKENDS sim cuda)
weft_add_python_test(incomplete)
weft_add_python_test(merge)
foreach(name IN ITEMS blocks checkpoints commands conditions crashes failed_events format
                      growth losses mishaps mpi names readers resume shards source)
  weft_add_python_test(${name})
endforeach()
