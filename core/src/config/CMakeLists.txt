target_sources(weft_core PRIVATE
  arena.c config.c declaration.c fields.c files.c modules.c node.c options.c parse.c plugin.c
  problems.c reader.c references.c registry.c render.c scalars.c spec.c summarize.c text.c)
