weft_add_test(arrow USES weft_test_trial BACKENDS cpu sim cuda)
target_include_directories(test_exchange_arrow PRIVATE ../core)
