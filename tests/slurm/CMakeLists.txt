# It waits for Slurm's clock, and a sanitizer would find nothing new in it.
if(NOT WEFT_SANITIZE)
  weft_register_test(recipes "" ${CMAKE_CURRENT_SOURCE_DIR}/with-slurm
    ${WEFT_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_recipes.py)
endif()
