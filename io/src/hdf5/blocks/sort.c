/* Leaving a file with one row for each block. The new rows go to new groups in the same file, which
 * then take the names of the old. So no event is copied, and a monitor can go on reading. */
#include "blocks.h"

#include "../copy.h"

#define SORTED "_sorted"

static weft_status find_unsorted(weft_store *store, bool finished, bool *unsorted) {
  for (uint32_t t = 0; t < store->plan.block_table_count; t++) {
    block_reader reader;
    WEFT_TRY(block_reader_open(&reader, store, t));
    unsorted[reader.block.of->per] |= !reader.sorted || (finished && !reader.all_ended);
  }
  return WEFT_OK;
}

/* The tables of one period stand or fall together, since their group is replaced. */
static weft_status plan_sorting(const char *path, const layout *whole, bool finished, arena *memory,
                                layout *plan) {
  bool unsorted[WEFT_PER_LUMI + 1] = {0};
  weft_store *store;
  WEFT_TRY(weft_store_open(path, &store));
  weft_status status = find_unsorted(store, finished, unsorted);
  weft_store_close(store);
  WEFT_TRY(status);
  weft_stored_blocks *tables;
  uint32_t count = 0;
  WEFT_TRY(ARENA_NEW(memory, tables, whole->block_table_count));
  for (uint32_t t = 0; t < whole->block_table_count; t++)
    if (unsorted[whole->block_tables[t].per]) tables[count++] = whole->block_tables[t];
  *plan = *whole;
  return blocks_add(memory, plan, tables, count, SORTED);
}

static weft_status create_groups(const char *path, arena *memory, const layout *plan,
                                 storage options) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t file = h5_open_to_append(&scope, path);
  if (scope.status == WEFT_OK) h5_try(&scope, blocks_create(file, memory, plan, options, SORTED));
  h5_end_append(&scope, file, NULL, 0);
  return h5_leave(&scope);
}

static weft_status append_sorted(weft_store *from, const layout *plan, bool finished,
                                 appender *out) {
  for (uint32_t t = 0; t < plan->block_table_count; t++) {
    block_reader reader;
    WEFT_TRY(block_reader_open(&reader, from, blocks_index(&from->plan, &plan->block_tables[t])));
    for (uint64_t b = 0; b < reader.block_count; b++) {
      WEFT_TRY(block_reader_next(&reader));
      reader.block.ends |= finished;
      block_row_append(&reader.block, out, blocks_first_dataset(plan, t));
    }
  }
  appender_flush(out);
  return appender_wait(out);
}

static weft_status fill_groups(const char *path, const new_file *file, const layout *plan,
                               bool finished) {
  appender *out;
  weft_store *store = NULL;
  weft_pool *helper = NULL; /* with one, the appender bounds what is queued */
  WEFT_TRY(appender_open(path, file->name, plan, file->options, &out));
  weft_error error = {0};
  weft_error_keep(&error, weft_pool_create(1, &helper));
  appender_work_with(out, NULL, helper);
  /* Only in this order does HDF5 let one process both write and read a file. */
  if (helper) weft_error_keep(&error, weft_store_open(path, &store));
  if (store) weft_error_keep(&error, append_sorted(store, plan, finished, out));
  appender_work_with(out, NULL, NULL);
  weft_pool_destroy(helper);
  weft_store_close(store);
  weft_error_keep(&error, appender_close(out));
  return weft_error_raise(&error);
}

/* Both groups count more links than they have. So the old one is not freed under a reader, and no
 * count falls to 1: that may free a block of a header, after which HDF5 1.10 cannot flush. */
static void replace_group(h5_scope *scope, hid_t file, const char *name, const char *sorted) {
  if (!h5_exists(file, sorted)) return;
  hid_t old = h5_own(scope, H5Gopen2(file, name, H5P_DEFAULT));
  h5_ok(scope, H5Oincr_refcount(old));
  h5_ok(scope, H5Oincr_refcount(old)); /* twice, since it is about to lose its link */
  if (h5_ok(scope, H5Oincr_refcount(h5_own(scope, H5Gopen2(file, sorted, H5P_DEFAULT)))) &&
      h5_ok(scope, H5Ldelete(file, name, H5P_DEFAULT)))
    h5_ok(scope, H5Lmove(file, sorted, file, name, H5P_DEFAULT, H5P_DEFAULT));
}

static weft_status replace_groups_in(hid_t file) {
  h5_scope scope;
  h5_enter(&scope);
  replace_group(&scope, file, "/runs", "/runs" SORTED);
  replace_group(&scope, file, "/lumis", "/lumis" SORTED);
  return h5_leave(&scope);
}

static weft_status replace_groups(const char *path) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t file = h5_open_to_append(&scope, path);
  if (scope.status == WEFT_OK) h5_try(&scope, replace_groups_in(file));
  h5_end_append(&scope, file, NULL, 0);
  return h5_leave(&scope);
}

static weft_status sort(const char *path, const new_file *file, bool finished, arena *memory) {
  layout plan;
  WEFT_TRY(plan_sorting(path, file->plan, finished, memory, &plan));
  if (plan.block_table_count == 0) return WEFT_OK;
  WEFT_TRY(weft_explain(create_groups(path, memory, &plan, file->options), "cannot write %s",
                        file->name));
  WEFT_TRY(fill_groups(path, file, &plan, finished));
  WEFT_TRY(sync_file(path)); /* or a power cut could lose both the old rows and the new */
  return weft_explain(replace_groups(path), "cannot write %s", file->name);
}

weft_status blocks_sort(const char *path, const new_file *file, bool finished) {
  if (file->plan->block_table_count == 0) return WEFT_OK;
  arena memory = {0};
  weft_status status = sort(path, file, finished, &memory);
  arena_clear(&memory);
  return status;
}

weft_status blocks_add_bytes(const char *path, uint64_t *bytes) {
  weft_store *store;
  WEFT_TRY(weft_store_open(path, &store));
  h5_scope scope;
  h5_enter(&scope);
  for (int s = store->plan.first_of_blocks; s < store->plan.dataset_count; s++)
    *bytes += H5Dget_storage_size(store->fields[s].in->handle);
  weft_status status = h5_leave(&scope);
  weft_store_close(store);
  return status;
}
