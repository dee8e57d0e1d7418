foreach(name IN ITEMS drawn modules adl)
  weft_add_python_test(${name} BACKENDS cpu sim cuda)
endforeach()
weft_add_python_test(mistakes)
