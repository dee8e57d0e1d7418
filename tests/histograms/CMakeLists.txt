weft_add_python_test(same_bits BACKENDS cpu sim cuda)
foreach(name IN ITEMS commands mistakes resume uhi)
  weft_add_python_test(${name})
endforeach()
