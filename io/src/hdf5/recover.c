#include "copy.h"
#include "results.h"

static weft_status recover_into(weft_store *from, new_file *file, bool force,
                                weft_recovery *recovery) {
  const output_lock *names = file->lock;
  WEFT_TRY(output_lock_check_free(names, force));
  WEFT_TRY(required_record(from, &file->record));
  appender *out;
  WEFT_TRY(copy_verified(from, file, &out, recovery));
  WEFT_TRY(new_file_close(file, out, false));
  WEFT_TRY(blocks_sort(names->scratch, file, false));
  /* The accumulators of a .part may count other events than were kept, so /job stays empty. */
  WEFT_TRY(weft_explain(results_append(names->scratch, (weft_results){0}, false, false),
                        "cannot write %s", names->name));
  return output_lock_publish(names, names->scratch);
}

weft_status weft_recover(const char *part, const char *out, bool force, weft_recovery *recovery) {
  if (same_file(part, out))
    return weft_fail(WEFT_ERROR_CONFIG, "%s cannot be recovered into itself", part);
  WEFT_TRY(output_lock_check_scratch(out, part));
  weft_store *from;
  WEFT_TRY(weft_store_open(part, &from));
  output_lock names = {0};
  weft_status status = output_lock_take(&names, &from->memory, out);
  new_file file = {&names, names.name, &from->plan, store_storage(from)};
  if (status == WEFT_OK) status = recover_into(from, &file, force, recovery);
  block_writer_clear(&file.blocks);
  output_lock_release(&names);
  weft_store_close(from);
  return status;
}
