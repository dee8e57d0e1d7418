target_sources(weft_io PRIVATE
  cursor.c dump.c fragments.c frd.c identify.c load.c patatrack.c preload.c raw_file.c tcds.c view.c)
