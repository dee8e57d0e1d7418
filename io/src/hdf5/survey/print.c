/* A survey's result as YAML. */
#include "survey.h"

#include <ctype.h>
#include <stdarg.h>
#include <weft/internal/text.h>

enum { MOST_LEFT_OUT = 20 };

static void print_value(FILE *to, const char *text) {
  bool plain = *text && *text != '-' && strcasecmp(text, "null") != 0;
  for (const char *c = text; *c; c++) plain &= isalnum((unsigned char)*c) || strchr("_./-", *c);
  if (plain) {
    fputs(text, to);
    return;
  }
  fputc('"', to);
  for (const char *c = text; *c; c++) {
    const size_t control = weft_text_control_length(c);
    if (control)
      fprintf(to, "\\x%02X", (unsigned char)*(c += control - 1));
    else
      fprintf(to, "%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
  }
  fputc('"', to);
}

void print_files(const char *path, FILE *to) {
  fputs("source:\n  type: hdf5\n  files: [", to);
  print_value(to, path);
  fputs("]\n", to);
}

void print_comment(FILE *to, int indent, const char *format, ...) {
  char text[WEFT_MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  fprintf(to, "%*s# ", indent, "");
  weft_text_print(to, text);
  fputc('\n', to);
}

static const char *relative(const char *reference, const char *path) {
  const size_t length = strcmp(path, "/") == 0 ? 0 : strlen(path);
  return strncmp(reference, path, length) == 0 && reference[length] == '/' ? reference + length + 1
                                                                           : reference;
}

static void print_key(FILE *to, const char *key, const char *value) {
  fprintf(to, "      %s: ", key);
  print_value(to, value);
  fputc('\n', to);
}

static void print_varying_run(const survey *self, const block *of, FILE *to) {
  leaf *run = of->table.group_by && !self->ids[ID_RUN] ? find_id(of, ID_RUN) : NULL;
  const profile *seen = run ? profile_of(run) : NULL;
  if (seen && seen->readable && (!seen->never_falls || seen->first != seen->last))
    print_comment(to, 4,
                  "%s varies, but all events get run 1. Neighbouring events of two runs become one "
                  "if they have the same number.",
                  run->reference);
}

static void print_table(const survey *self, const block *of, FILE *to) {
  const mapped_table *table = &of->table;
  const char *keys[] = {"starts", "ends", "counts", "offsets", "group_by"};
  const char *references[] = {table->starts, table->ends, table->counts, table->offsets,
                              table->group_by};
  if (of->comment) print_comment(to, 4, "%s", of->comment);
  print_varying_run(self, of, to);
  FOR_EACH_LEAF(it, of) {
    const char *problem = column_items(&it->stored)->in->problem;
    if (problem) print_comment(to, 4, "%s", problem);
    if (problem) break;
  }
  fputs("    ", to);
  print_value(to, table->name);
  fputs(":\n", to);
  print_key(to, "path", table->path);
  for (size_t i = 0; i < WEFT_COUNT_OF(keys); i++)
    if (references[i]) print_key(to, keys[i], relative(references[i], table->path));
  if (table->lh5_rows) print_key(to, "extent", "rows");
  for (uint32_t c = 0; c < table->column_count; c++) {
    fputs(c == 0 ? "      columns: [" : c % 6 ? ", " : ",\n        ", to);
    print_value(to, relative(table->columns[c].reference, table->path));
  }
  if (table->column_count) fputs("]\n", to);
}

/* It holds for all texts, so it must have room for those of fixed length too. */
static void print_max_text(const survey *self, FILE *to) {
  const leaf *longest = NULL;
  bool needed = false;
  FOR_EACH_BLOCK(in, self) {
    FOR_EACH_LEAF(it, in) {
      if (!in->chosen) break;
      needed |= it->longest_text > it->stored.value.text;
      if (!longest || it->longest_text > longest->longest_text) longest = it;
    }
  }
  if (!needed) return;
  print_comment(to, 2, "This fits the longest text, which is in %s. Other files may need more.",
                longest->reference);
  fprintf(to, "  max_text: %u\n", longest->longest_text);
}

static void print_left_out(const survey *self, FILE *to) {
  unsigned blocks = 0, columns = 0;
  FOR_EACH_BLOCK(it, self)
    if (!it->chosen && it->comment && blocks++ < MOST_LEFT_OUT)
      print_comment(to, 4, "Left out: %s%s: %s.",
                    it->is_all && it->first->next ? it->path : it->first->reference,
                    it->is_all || !it->first->next ? "" : " and those like it", it->comment);
  if (blocks > MOST_LEFT_OUT) print_comment(to, 4, "Left out: %u more.", blocks - MOST_LEFT_OUT);
  for (const leaf *it = self->unreadable; it; it = it->next)
    if (columns++ < MOST_LEFT_OUT) print_comment(to, 4, "Cannot be read: %s.", it->problem);
  if (columns > MOST_LEFT_OUT)
    print_comment(to, 4, "Cannot be read: %u more.", columns - MOST_LEFT_OUT);
}

void print_tables(const survey *self, FILE *to) {
  static const char *const id_keys[ID_COUNT] = {"run", "lumi", "event"};
  print_max_text(self, to);
  fputs("  tables:\n", to);
  FOR_EACH_BLOCK(it, self)
    if (it->chosen) print_table(self, it, to);
  print_left_out(self, to);

  bool any = false;
  for (int id = 0; id < ID_COUNT; id++) {
    const leaf *column = self->ids[id];
    if (!column || !column->block->chosen) continue;
    if (!any) fputs("  # These have the usual names of ids.\n  ids:\n", to);
    any = true;
    char text[WEFT_MESSAGE_SIZE];
    snprintf(text, sizeof text, "%s.%s", column->block->table.name,
             relative(column->reference, column->block->path));
    fprintf(to, "    %s: ", id_keys[id]);
    print_value(to, text);
    fputc('\n', to);
  }
}
