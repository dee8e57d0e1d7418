weft_add_test(utilities USES Threads::Threads)
weft_add_test(resources)
