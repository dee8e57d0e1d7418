weft_add_python_test(hot_pixels BACKENDS cpu sim cuda)
weft_add_python_test(skim BACKENDS cpu sim cuda)
weft_add_python_test(embed BACKENDS cpu sim cuda)
weft_add_python_test(event_list)
weft_add_python_test(plots)

# These build exactly as a user would, so with no sanitizer. On cpu they cover sim too.
if(NOT WEFT_SANITIZE)
  weft_add_python_test(tutorial BACKENDS cpu cuda)
  weft_add_python_test(fetch_content BACKENDS cpu cuda)
endif()
