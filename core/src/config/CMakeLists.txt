target_sources(weft_core PRIVATE
  arena.c config.c declaration.c entry.c fields.c files.c modules.c options.c parse.c plugin.c
  problems.c reader.c references.c registry.c render.c scalars.c spec.c summarize.c text.c)
