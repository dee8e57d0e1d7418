set(HDF5_PREFER_PARALLEL OFF)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

target_sources(weft_io PRIVATE
  appender.c
  batch.c
  checkpoint.c
  checksums.c
  chunk_queue.c
  codec.c
  compare.c
  completeness.c
  copy.c
  empty_file.c
  failed_events.c
  finish.c
  h5.c
  histogram_read.c
  histogram_write.c
  inputs.c
  layout.c
  lock.c
  match.c
  merge.c
  merge_check.c
  merge_results.c
  output.c
  output_lock.c
  overlap.c
  plain.c
  ranges.c
  read/chunk_cache.c
  read/column.c
  read/convert.c
  read/cursor.c
  read/dataset.c
  read/event_file.c
  read/fetch.c
  read/field.c
  read/field_read.c
  read/filters.c
  read/gather.c
  read/lengths.c
  read/load.c
  read/locate.c
  read/mapping.c
  read/object.c
  read/own_mapping.c
  read/resolve.c
  record.c
  recover.c
  results.c
  resumable.c
  resume.c
  rows.c
  scalars.c
  source/input_cursor.c
  source/input_set.c
  source/preload.c
  source/source.c
  source/unread_rows.c
  start.c
  store.c
  struct_table.c
  survey/blocks.c
  survey/leaves.c
  survey/listing.c
  survey/names.c
  survey/print.c
  survey/suggest.c
  survey/ties.c
  survey/trial.c
  table.c
  values.c
  warnings.c)
target_include_directories(weft_io SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS})
target_link_libraries(weft_io PRIVATE ${HDF5_C_LIBRARIES} PkgConfig::ZSTD ${CMAKE_DL_LIBS})
