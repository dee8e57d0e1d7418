#include "report_file.h"

#include "format.h"
#include "outcome.h"

#include <stdatomic.h>
#include <sys/stat.h>
#include <weft/internal/json_file.h>

static struct {
  const char *path;
  bool is_another_file; /* of the job */
  atomic_bool opened;   /* whoever sets it writes the two below */
  FILE *file;
  weft_error error;
} report;

static weft_status create(weft_context *ctx) {
  weft_status status = weft_will_write(ctx, report.path);
  report.is_another_file = status != WEFT_OK;
  return status;
}

static void open_once(void) {
  if (!report.opened && !atomic_exchange(&report.opened, true))
    weft_error_keep(&report.error, weft_json_file_open(report.path, &report.file));
}

static void observe(void *self WEFT_UNUSED, const weft_signal *signal) {
  if (signal->kind == WEFT_SIGNAL_BEGIN) open_once();
}

static const weft_module_type report_type = {
    .name = "_report", .kind = WEFT_SERVICE, .create = create, .observe = observe};

weft_status report_file_prepare(const char *path, weft_registry *registry, weft_config *config) {
  report.path = path;
  WEFT_TRY(weft_registry_add(registry, &report_type));
  return weft_config_set_text(config, "services._report.type", report_type.name);
}

static bool holds_a_report(const char *path) {
  json_t *earlier = json_load_file(path, 0, NULL);
  bool is = json_object_get(earlier, "version") && json_object_get(earlier, "status");
  json_decref(earlier);
  return is;
}

/* A job that was refused keeps the report of the one that made its outputs. One that could not be
 * set up does not know its files, and this may be one of them. */
static bool must_keep(const char *path, const weft_job *job, weft_status status) {
  if (report.opened || status == WEFT_OK || status == WEFT_ERROR_STOPPED) return false;
  struct stat earlier;
  if (stat(path, &earlier) != 0 || !S_ISREG(earlier.st_mode) || earlier.st_size == 0) return false;
  return job || !holds_a_report(path);
}

weft_status report_file_write(const char *path, const weft_job *job, const weft_error *error) {
  report.path = path;
  if (report.is_another_file) return WEFT_OK;
  if (must_keep(path, job, error->status)) {
    format_line(stderr, "weft: the job did not begin, so %s is left as it is", path);
    return WEFT_OK;
  }
  open_once();
  WEFT_TRY(weft_error_raise(&report.error));
  if (!report.file) {
    format_line(stderr, "weft: warning: no report, since another job is writing %s", path);
    return WEFT_OK;
  }
  weft_status status = format_json(report.file, report_json(job, error));
  if (fclose(report.file) != 0 && status == WEFT_OK)
    status = weft_fail_errno(WEFT_ERROR_IO, "cannot write the JSON");
  return weft_explain(status, "%s", path);
}
