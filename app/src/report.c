#include "format.h"
#include "outcome.h"

#include <math.h>
#include <weft/internal/program.h>
#include <weft/internal/text.h>
#include <weft/weft.h>

/* Counts stay integers, and JSON has no infinity or NaN. */
static json_t *number(double value) {
  if (!isfinite(value)) return json_null();
  return value == trunc(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value)
                                                       : json_real(value);
}

static void put(json_t *object, const char *key, json_t *value) {
  char *valid = weft_text_as_utf8(key);
  json_object_set_new(object, valid, value);
  free(valid);
}

static json_t *child(json_t *object, const char *key) {
  char *valid = weft_text_as_utf8(key);
  if (!json_object_get(object, valid)) json_object_set_new(object, valid, json_object());
  json_t *found = json_object_get(object, valid);
  free(valid);
  return found;
}

static void add_job(json_t *root, const weft_job *job) {
  const weft_report *report = weft_job_report(job);
#define PUT_TEXT(member) put(root, #member, format_json_text(report->member))
#define PUT_NUMBER(member) put(root, #member, number((double)report->member))
  PUT_TEXT(backend);
  PUT_TEXT(backend_reason);
  PUT_NUMBER(devices);
  PUT_NUMBER(threads);
  PUT_NUMBER(slots);
  PUT_NUMBER(batch);
  PUT_NUMBER(events_read);
  PUT_NUMBER(events_written);
  PUT_NUMBER(events_rejected);
  PUT_NUMBER(events_failed);
  PUT_NUMBER(seconds);
  put(root, "events_per_second",
      number(report->seconds > 0 ? report->events_read / report->seconds : 0));
  PUT_NUMBER(bytes_to_device);
  PUT_NUMBER(bytes_to_host);
  PUT_NUMBER(peak_device_bytes);
  PUT_NUMBER(peak_host_bytes);
  PUT_TEXT(in_flight);
  put(root, "limited_by", json_string(bottleneck_of(job).kind));
  for (uint32_t i = 0; i < report->figure_count; i++) {
    const weft_figure *figure = &report->figures[i];
    put(child(child(root, figure->group), figure->label), figure->name, number(figure->value));
  }
}

json_t *report_json(const weft_job *job, const weft_error *error) {
  json_t *root =
      json_pack("{ss ss so}", "version", weft_version(), "status", weft_status_name(error->status),
                "error", format_json_text(error->status == WEFT_OK ? "" : error->message));
  if (job) add_job(root, job);
  return root;
}

char *weft_report_text(const weft_job *job, const weft_error *error) {
  json_t *report = report_json(job, error);
  char *text = json_dumps(report, 0);
  json_decref(report);
  return text;
}
