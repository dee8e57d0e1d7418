#include "match.h"

#include "raw/tcds.h"

#include <inttypes.h>

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return line + (*line != 0);
}

static bool has_key_of(const char *settings, const char *line) {
  size_t length = strcspn(line, ":\n") + 1;
  for (; *settings; settings = next_line(settings))
    if (strncmp(settings, line, length) == 0) return true;
  return false;
}

static weft_status settings_differ(const char *was, const char *is) {
  int was_length = (int)strcspn(was, "\n"), is_length = (int)strcspn(is, "\n");
  if (*was && !has_key_of(is, was))
    return weft_fail(WEFT_ERROR_CONFIG, "'%.*s' against none", WEFT_MIN(was_length, 400), was);
  if (!has_key_of(was, is))
    return weft_fail(WEFT_ERROR_CONFIG, "none against '%.*s'", WEFT_MIN(is_length, 400), is);
  /* A line may list thousands of files, so show the part where they begin to differ. */
  int same = 0;
  while (was[same] == is[same]) same++;
  int skip = same > 200 ? same - 100 : 0;
  return weft_fail(WEFT_ERROR_CONFIG, "'%.*s' against '%.*s'%s", WEFT_MIN(was_length - skip, 400),
                   was + skip, WEFT_MIN(is_length - skip, 400), is + skip,
                   memchr(was, ':', same) ? "" : ", which are written in another order");
}

#define EVENT_NUMBER "source.event_number:"

static bool starts_with(const char *line, const char *start) {
  return strncmp(line, start, strlen(start)) == 0;
}

/* The first release left every source's `preload` out, and raw_file had no `event_number`. */
static bool is_later_setting(const char *line) {
  return starts_with(line, "source.preload:") || starts_with(line, EVENT_NUMBER);
}

uint64_t settings_hash(uint64_t hash, const char *settings, match_scope scope) {
  for (const char *line = settings; *line; line = next_line(line))
    if (scope == SAME_JOB ? !is_later_setting(line) : !starts_with(line, "source."))
      hash = record_hash(hash, line, (size_t)(next_line(line) - line));
  return hash;
}

/* The first line of the settings, from `line` on, that can be compared with those of `other`. */
static const char *comparable(const char *line, const weft_record *other, match_scope scope) {
  for (; *line; line = next_line(line)) {
    if (!starts_with(line, "source.")) break;
    bool unrecorded = record_is_first_release(other) && is_later_setting(line) &&
                      !has_key_of(other->settings, line);
    if (scope == SAME_JOB && !unrecorded) break;
  }
  return line;
}

static weft_status match_settings(const weft_record *a, const weft_record *b, match_scope scope) {
  for (const char *was = a->settings, *is = b->settings;;
       was = next_line(was), is = next_line(is)) {
    was = comparable(was, b, scope);
    is = comparable(is, a, scope);
    if (!*was && !*is) return WEFT_OK;
    size_t length = strcspn(was, "\n");
    if (length != strcspn(is, "\n") || memcmp(was, is, length) != 0)
      return weft_explain(settings_differ(was, is), "the settings differ");
  }
}

/* The first release took the numbers of all FRD events from their headers. */
static weft_status match_numbering(const weft_record *later, warning_list *warnings) {
  if (!record_reads_raw_files(later) || strstr(later->settings, EVENT_NUMBER " header\n"))
    return WEFT_OK;
  for (uint32_t i = 0; i < later->inputs.count; i++) {
    const weft_stored_input *input = &later->inputs.items[i];
    if (input_is_of_source(input) && raw_file_may_have_tcds(input->path))
      return warning_add(warnings,
                         "event numbers may be of two kinds: Weft 0.1.0 took them from the FRD "
                         "headers, and a later one from the TCDS fragments; `event_number: header` "
                         "keeps to the first");
  }
  return WEFT_OK;
}

/* Paths do not count, since the same code may be installed elsewhere on another machine. */
static const weft_stored_input *first_not_in(weft_stored_inputs some, weft_stored_inputs others) {
  for (uint32_t s = 0; s < some.count; s++) {
    const weft_stored_input *it = &some.items[s];
    bool found = false;
    for (uint32_t i = 0; i < others.count; i++)
      found |= others.items[i].bytes == it->bytes && others.items[i].crc32c == it->crc32c;
    if (!found) return it;
  }
  return NULL;
}

const weft_stored_input *changed_plugin(weft_stored_inputs was, weft_stored_inputs is) {
  /* A plugin that only one of them loads, such as a profiler, has replaced no code. */
  return first_not_in(was, is) ? first_not_in(is, was) : NULL;
}

static weft_status match_version(const char *a, const char *b, warning_list *warnings) {
  int order = strcmp(a, b); /* so that a pair gives one text */
  if (order == 0) return WEFT_OK;
  return warning_add(warnings, "the events were processed by different versions of Weft, %s and %s",
                     order < 0 ? a : b, order < 0 ? b : a);
}

weft_status match_processing(const weft_record *was, const weft_record *is, match_scope scope,
                             warning_list *warnings) {
  if (strcmp(was->output, is->output) != 0)
    return weft_fail(WEFT_ERROR_CONFIG, "the outputs differ: '%s' against '%s'", was->output,
                     is->output);
  WEFT_TRY(match_settings(was, is, scope));
  WEFT_TRY(match_version(was->version, is->version, warnings));
  if (record_is_first_release(was) != record_is_first_release(is))
    return match_numbering(record_is_first_release(was) ? is : was, warnings);
  const weft_stored_input *changed = changed_plugin(was->plugins, is->plugins);
  if (!changed) return WEFT_OK;
  return warning_add(warnings, "the events were processed by different builds of the plugin %s",
                     changed->path);
}

weft_status match_input_count(weft_stored_inputs was, weft_stored_inputs is) {
  if (was.count == is.count) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "the inputs differ: %u files against %u", was.count,
                   is.count);
}

weft_status match_input(const weft_stored_input *was, const weft_stored_input *is) {
  if (was->bytes != is->bytes)
    return weft_fail(WEFT_ERROR_CONFIG, "the input %s differs: %" PRIu64 " bytes against %" PRIu64,
                     is->path, was->bytes, is->bytes);
  if (was->sampled == is->sampled && was->crc32c != is->crc32c)
    return weft_fail(WEFT_ERROR_CONFIG, "the input %s differs: checksum %08x against %08x",
                     is->path, was->crc32c, is->crc32c);
  return WEFT_OK;
}

bool input_may_differ(const weft_stored_input *was, const weft_stored_input *is) {
  return (was->sampled || is->sampled) && was->modified != is->modified;
}
