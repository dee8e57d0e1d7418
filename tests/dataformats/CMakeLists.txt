weft_add_test(tables USES Weft::weft)

# Each of these builds wrong_types.c with one mistake, and expects the compiler to name it.
foreach(mistake NONE GET PUT WRITE_TO_INPUT OPAQUE PORT HARNESS)
  string(TOLOWER ${mistake} name)
  add_test(NAME dataformats.wrong_type.${name}
    COMMAND ${CMAKE_C_COMPILER} -std=c11 -fsyntax-only -DMISTAKE_${mistake}
            "-I$<JOIN:$<TARGET_PROPERTY:weft,INCLUDE_DIRECTORIES>,;-I>"
            ${CMAKE_CURRENT_SOURCE_DIR}/wrong_types.c
    COMMAND_EXPAND_LISTS)
  if(NOT mistake STREQUAL NONE)
    set_tests_properties(dataformats.wrong_type.${name} PROPERTIES
      ENVIRONMENT LC_ALL=C PASS_REGULAR_EXPRESSION "error: [^\n]*(compatible|read-only)")
  endif()
endforeach()
