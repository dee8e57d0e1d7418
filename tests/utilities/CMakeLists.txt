weft_add_test(utilities USES Threads::Threads)
