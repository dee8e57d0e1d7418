# The examples build and run exactly as a user's would, so with no sanitizer.
if(WEFT_SANITIZE)
  return()
endif()
weft_add_python_test(text)
if(WEFT_PYTHON_PACKAGE)
  weft_add_python_test(examples)
endif()
