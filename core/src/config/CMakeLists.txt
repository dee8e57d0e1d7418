target_sources(weft_core PRIVATE arena.c problems.c)
