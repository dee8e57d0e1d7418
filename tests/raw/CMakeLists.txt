weft_add_python_test(formats)
weft_add_python_test(damage)
weft_add_python_test(positions)
weft_add_python_test(reference BACKENDS cpu sim cuda)
