/* Working out a mapping for a file. Its columns are sorted into blocks, each of which could be a
 * table. Names suggest how blocks are tied to events, and the data must bear that out. */
#ifndef WEFT_IO_SURVEY_H
#define WEFT_IO_SURVEY_H

#include "../read/event_file.h"

#include <stdio.h>

/* What the values of a column of integers look like. */
typedef struct profile {
  bool taken, readable;
  bool never_falls, repeats;
  uint64_t first, last, sum;
} profile;

typedef struct leaf {
  const char *reference, *name; /* the end of that */
  stored_column stored;
  profile profile;
  uint32_t longest_text; /* in bytes */
  const char *problem;   /* why it cannot be read; then it has no block */
  struct block *block;
  struct leaf *next; /* in the block, or among those that cannot be read */
  bool is_index;     /* it ties another block's rows to events */
} leaf;

/* Columns of one length, in one group, record or LH5 table. */
typedef struct block {
  const char *path;
  uint64_t rows;
  leaf *first, **end;
  double bytes;
  bool is_table;  /* by LH5, PyTables or NeXus, and not just by its lengths */
  bool is_nexus;  /* of NXevent_data */
  bool of_pulses; /* there: it has a row for each pulse, and not for each neutron */
  bool is_all;    /* `path` has nothing else that could fit */

  /* Filled in as the survey goes. */
  mapped_table table;  /* with the rule that ties it to events, if one was found */
  uint64_t events;     /* by its index; else its rows */
  const char *comment; /* on that rule, or on why it is left out */
  bool chosen;
  const char *plain_name; /* which its table gets, unless another has it too */
  struct block *next;
} block;

typedef struct survey {
  event_file contents; /* whose file owns all of this */
  block *blocks;       /* the likeliest to be the events come first */
  leaf *unreadable;
  const leaf *ids[ID_COUNT];
  uint64_t events_tried; /* that try_tables() last went through */
} survey;

#define FOR_EACH_BLOCK(it, of) for (block *it = (of)->blocks; it; it = it->next)
#define FOR_EACH_LEAF(it, of) for (leaf *it = (of)->first; it; it = it->next)

/* leaves.c */

/* Opens the column that it refers to. Fails if it cannot be read, unless a plugin would mend that.
 */
weft_status leaf_open(hdf5_file *file, leaf *self);

bool has_integers(const leaf *column);

/* Reads a column of integers, the first time. */
const profile *profile_of(leaf *column);

/* blocks.c */
weft_status find_blocks(survey *self);

/* names.c */

/* Whether one of these words, such as "end|stop", is anywhere in the name, in any case. */
bool has_word(const char *name, const char *words);

/* Whether the block's name is a whole word of the text, as "hits" is of "first_hit". */
bool is_named_after(const char *text, const block *rows);

/* Whether they have the same name in different groups, as the tables of two channels do. */
bool is_namesake(const block *a, const block *b);

/* Its column with the likeliest name for that id, or null. */
leaf *find_id(const block *in, int id);

/* Gives each chosen block's table a name of its own. */
weft_status name_tables(survey *self);

/* ties.c: gives the block an index or a `group_by`, if the file has one for it. */
weft_status find_tie(survey *self, block *rows);

/* trial.c */

/* Whether the source can go through all events of these tables. If not, the message says why. */
weft_status try_tables(survey *self, block *const *blocks, uint32_t count, bool *work);

/* Gives the block's table its columns, unless `path` alone gives the right ones. */
weft_status name_columns(survey *self, block *of);

/* print.c */
void print_files(const char *path, FILE *to);
void print_comment(FILE *to, int indent, const char *format, ...) WEFT_PRINTF(3);
void print_tables(const survey *self, FILE *to);

#endif
