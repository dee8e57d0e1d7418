weft_add_plugin(columns_plugin SOURCES drawn.c tracks.c plugin.c KERNELS drawn_kernels.h track_kernels.h)

weft_add_test(harness SOURCES tracks.c KERNELS track_kernels.h USES Weft::weft BACKENDS cpu sim cuda)
weft_add_python_test(property BACKENDS cpu sim cuda)
weft_add_python_test(files)

# Each of these declares a column that Weft cannot hold, and expects to be told what to write.
set(columns "float,cov[3]" "float,cov[1]" "float,*cov" "int,n" "list(list(float)),x" "array(list(float),2),x")
set(advice "array.float, 3" "array.float, 3" "plain name" "uint8_t to" "list.TYPE" "array.TYPE")
foreach(column hint IN ZIP_LISTS columns advice)
  string(MAKE_C_IDENTIFIER ${column} name)
  add_test(NAME columns.wrong.${name}
    COMMAND ${CMAKE_C_COMPILER} -std=c11 -fsyntax-only "-DCOLUMNS(X)=X(${column})"
            "-I$<JOIN:$<TARGET_PROPERTY:weft,INCLUDE_DIRECTORIES>,;-I>"
            ${CMAKE_CURRENT_SOURCE_DIR}/wrong_column.c
    COMMAND_EXPAND_LISTS)
  set_tests_properties(columns.wrong.${name} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${hint}")
endforeach()
