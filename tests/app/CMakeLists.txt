weft_add_python_test(commands)
weft_add_python_test(crashes)
weft_add_python_test(files)
if(NOT WEFT_SANITIZE) # sanitizers reserve terabytes
  weft_add_python_test(host_memory)
endif()
weft_add_python_test(run)
weft_add_python_test(summary BACKENDS cpu sim cuda)
