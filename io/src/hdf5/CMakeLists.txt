set(HDF5_PREFER_PARALLEL OFF)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)

target_sources(weft_io PRIVATE
  batch.c claim.c codec.c compare.c copy.c h5.c inputs.c layout.c merge.c output.c pieces.c plain.c reader.c
  record.c recover.c results.c rows.c scalars.c sink.c skeleton.c source.c start.c store.c survey.c
  table.c)
target_include_directories(weft_io SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS})
target_link_libraries(weft_io PRIVATE ${HDF5_C_LIBRARIES})
