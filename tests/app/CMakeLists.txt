weft_add_python_test(commands)
weft_add_python_test(run)
weft_add_python_test(summary BACKENDS cpu sim cuda)
