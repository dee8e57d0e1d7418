target_sources(weft_io PRIVATE
  cursor.c dump.c frd.c identify.c load.c patatrack.c preload.c raw_file.c view.c)
