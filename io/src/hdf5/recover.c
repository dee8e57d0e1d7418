#include "copy.h"

static weft_status recover_into(weft_store *from, const output_lock *names, bool force,
                                weft_recovery *recovery) {
  if (same_file(from->path, names->name))
    return weft_fail(WEFT_ERROR_CONFIG, "%s cannot be recovered into itself", from->path);
  WEFT_TRY(output_lock_check_free(names, force));
  new_file file = {names, names->name, &from->plan, store_storage(from)};
  WEFT_TRY(required_record(from, &file.record));
  appender *out;
  WEFT_TRY(copy_verified(from, &file, &out, recovery));
  WEFT_TRY(appender_close(out));
  return output_lock_publish(names, names->scratch);
}

weft_status weft_recover(const char *part, const char *out, bool force, weft_recovery *recovery) {
  weft_store *from;
  WEFT_TRY(weft_store_open(part, &from));
  output_lock names = {0};
  weft_status status = output_lock_take(&names, &from->memory, out);
  if (status == WEFT_OK) status = recover_into(from, &names, force, recovery);
  output_lock_release(&names);
  weft_store_close(from);
  return status;
}
