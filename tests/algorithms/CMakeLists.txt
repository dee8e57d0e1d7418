weft_add_plugin(weft_test_algorithms SOURCES plugin.c)
weft_add_python_test(numpy BACKENDS cpu sim cuda)
weft_add_test(tables USES Weft::weft BACKENDS cpu sim cuda)
