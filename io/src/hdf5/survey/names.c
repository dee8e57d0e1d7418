/* What names suggest, and the names that tables get. */
#include "survey.h"

#include <ctype.h>

static const char *const id_names[ID_COUNT] = {
    "run|runid|runnumber|runnum|runno",
    "lumi|luminosityblock|lumiblock|lumisection",
    "groupid|eventnumber|eventid|event|eventnum|eventno|evt|evtnumber|evtid|evtnum|evid|eventidx",
};

bool has_word(const char *name, const char *words) {
  for (size_t length; *words; words += length + (words[length] == '|')) {
    length = strcspn(words, "|");
    for (const char *at = name; *at; at++)
      if (strncasecmp(at, words, length) == 0) return true;
  }
  return false;
}

/* Whatever its case and underscores. */
static bool is_spelt(const char *name, const char *word, size_t length) {
  for (; *name; name++)
    if (*name != '_' && (length-- == 0 || tolower((unsigned char)*name) != *word++)) return false;
  return length == 0;
}

leaf *find_id(const block *in, int id) {
  size_t length;
  for (const char *word = id_names[id]; *word && !in->is_nexus;
       word += length + (word[length] == '|')) {
    length = strcspn(word, "|");
    FOR_EACH_LEAF(it, in)
      if (has_integers(it) && is_spelt(it->name, word, length)) return it;
  }
  return NULL;
}

/* After a sign, at a capital, or after what names are run together with, as in "nhits". */
static bool begins_word(const char *text, const char *at) {
  const char *first = at;
  while (first > text && isalnum((unsigned char)first[-1])) first--;
  if (first == at || (isupper((unsigned char)*at) && !isupper((unsigned char)at[-1]))) return true;
  static const char *const prefixes[] = {"n", "num", "first", "last"};
  for (size_t i = 0; i < WEFT_COUNT_OF(prefixes); i++)
    if (strlen(prefixes[i]) == (size_t)(at - first) &&
        strncasecmp(first, prefixes[i], strlen(prefixes[i])) == 0)
      return true;
  return false;
}

static bool ends_word(const char *end) {
  return !isalnum((unsigned char)*end) ||
         (isupper((unsigned char)*end) && !isupper((unsigned char)end[-1]));
}

bool is_named_after(const char *text, const block *rows) {
  const char *name = strrchr(rows->path, '/') + 1;
  size_t stem = strlen(name); /* "hit" of "hits" */
  if (stem > 1 && tolower((unsigned char)name[stem - 1]) == 's') stem--;
  for (const char *at = text; stem > 0 && *at; at++) {
    if (strncasecmp(at, name, stem) != 0 || !begins_word(text, at)) continue;
    const char *end = at + stem;
    if (ends_word(end) || (tolower((unsigned char)*end) == 's' && ends_word(end + 1))) return true;
  }
  return false;
}

bool is_namesake(const block *a, const block *b) {
  return !a->is_nexus && strcmp(a->path, b->path) != 0 &&
         strcmp(strrchr(a->path, '/'), strrchr(b->path, '/')) == 0;
}

static const char *plain_name(arena *memory, const block *of) {
  const char *last = strrchr(of->path, '/') + 1;
  if (of->is_nexus) return mapped_has_rows(&of->table) ? "neutrons" : "pulses";
  if (!*last) last = mapped_has_rows(&of->table) ? "rows" : "events";
  return of->table.lh5_rows ? arena_print(memory, "%s_rows", last) : last;
}

/* With the name of the group that the plain name lies in, such as "images_tel_001". */
static const char *longer_name(arena *memory, const block *of) {
  const char *end = of->is_nexus ? strchr(of->path, '\0') : strrchr(of->path, '/'), *group = end;
  while (group > of->path && group[-1] != '/') group--;
  if (group == end) return of->plain_name;
  return arena_print(memory, "%.*s_%s", (int)(end - group), group, of->plain_name);
}

/* No output takes a table with the name of an id. */
static bool is_reserved(const char *name) {
  return strcmp(name, "run") == 0 || strcmp(name, "lumi") == 0 || strcmp(name, "event") == 0;
}

static bool shares_plain_name(const survey *self, const block *with) {
  FOR_EACH_BLOCK(it, self)
    if (it->chosen && it != with && strcmp(it->plain_name, with->plain_name) == 0) return true;
  return is_reserved(with->plain_name);
}

static bool is_taken(const survey *self, const char *name) {
  FOR_EACH_BLOCK(it, self)
    if (it->table.name && strcmp(it->table.name, name) == 0) return true;
  return is_reserved(name);
}

weft_status name_tables(survey *self) {
  arena *memory = &self->contents.file.memory;
  FOR_EACH_BLOCK(it, self) WEFT_TRY(weft_allocated(it->plain_name = plain_name(memory, it)));
  FOR_EACH_BLOCK(it, self) {
    if (!it->chosen) continue;
    const char *text = shares_plain_name(self, it) ? longer_name(memory, it) : it->plain_name;
    const char *wanted = text ? column_name(memory, text) : NULL, *name = wanted;
    for (unsigned n = 2; name && is_taken(self, name); n++)
      name = arena_print(memory, "%s_%u", wanted, n);
    WEFT_TRY(weft_allocated(it->table.name = name));
  }
  return WEFT_OK;
}
