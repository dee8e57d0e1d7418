/* What resolve.c and lengths.c share: all that may become a table's columns. */
#ifndef WEFT_IO_RESOLVE_H
#define WEFT_IO_RESOLVE_H

#include "mapping.h"

typedef struct candidate {
  mapped_column column;
  bool named;    /* by the mapping, so it stays even with a problem */
  bool doubtful; /* its problem is only that most others have another length */
  bool lost;     /* it has a problem, and yet looks like one of the table's columns */
  uint64_t rows;
  const field *outermost; /* which has those rows; null if it is no array */
  bool unreadable;        /* for its type or its name, and not for its rows */
  struct candidate *next;
} candidate;

typedef struct candidates {
  mapped_table *table;
  candidate *first, **end;
  void *by_name; /* a tree */
} candidates;

/* Gives a problem to each candidate that was not named and lacks its table's rows, and marks
 * those that are `lost`. There is a list for each table. */
weft_status pass_over_other_lengths(mapping *self, hdf5_file *file, candidates *lists);

#endif
