# A sanitizer changes nothing that these look at.
if(WEFT_SANITIZE)
  return()
endif()
weft_add_python_test(names)
if(WEFT_PYTHON_PACKAGE)
  weft_add_python_test(types)
endif()
