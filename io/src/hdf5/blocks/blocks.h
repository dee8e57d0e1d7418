/* Accumulators that are kept per run or lumi, under /runs and /lumis. Either is a *block* here.
 *
 * A job only appends: a row when a block ends, and at each commit one for what the open block has
 * got since its last. So a block may have several rows, which add up. A copy joins those that
 * follow each other, and blocks_sort() leaves one for each block.
 *
 * Rows move, so a commit's checksum cannot cover them, and each has its own. A row also says how
 * many events the file had read with its last one. The rows *cover* a commit if those that are no
 * later have just its events between them. Once rows were joined, not every commit is covered.
 *
 * One thread at a time uses each of these objects. */
#ifndef WEFT_IO_BLOCKS_H
#define WEFT_IO_BLOCKS_H

#include "../appender.h"
#include "../store.h"

/* plan.c: the tables of blocks in a layout. Those per run come first, and then they go by name. */

/* Adds those among an output's products to its plan, and gives their ports. */
weft_status blocks_plan(arena *memory, weft_products products, layout *plan, weft_port **ports);

/* Puts these in place of those that it has, and borrows them. `suffix` follows "/runs" and
 * "/lumis". */
weft_status blocks_add(arena *memory, layout *plan, const weft_stored_blocks *tables,
                       uint32_t count, const char *suffix);

/* The index of the table with that name and period, or -1. */
int blocks_index(const layout *plan, const weft_stored_blocks *like);

int blocks_first_dataset(const layout *plan, uint32_t table);

/* The columns before the sums. */
uint32_t blocks_head_size(weft_period per);

/* Whether this one of WEFT_BLOCK_COLUMNS is among them. */
bool blocks_head_has(weft_period per, const char *column);

/* tables.c: the same in a file. */

weft_status blocks_create(hid_t file, arena *memory, const layout *plan, storage options,
                          const char *suffix);

/* Adds those that the file has to its plan. */
weft_status blocks_find(hdf5_file *file, arena *memory, layout *plan);

/* row.c: one row in memory. It must not be moved. */

typedef struct block_row {
  const weft_stored_blocks *of;
  int first_dataset;
  uint32_t run, lumi; /* `lumi` is 0 in a table per run */
  uint64_t events, weft_read;
  uint8_t ends;
  uint32_t weft_crc;
  weft_table all; /* of one row; its first columns point at the members above */
} block_row;

weft_status block_row_create(block_row *self, arena *memory, const layout *plan, uint32_t table);

/* Sets its events and sums to zero. */
void block_row_clear(block_row *self);

/* `sums` are the columns of the accumulator. */
void block_row_add_sums(block_row *self, const weft_column_data *sums);

/* Adds a later row of the same block. */
void block_row_add(block_row *self, const block_row *later);

/* Brings the rounded sums and the checksum up to date. Appending does that too. */
void block_row_seal(block_row *self);
void block_row_append(block_row *self, appender *out, int first_dataset);

/* A row that is missing or does not match its checksum is WEFT_ERROR_DATA. */
weft_status block_row_read(block_row *self, weft_store *store, uint64_t row);

/* By ids, events and sums. Both have the same columns. */
bool block_rows_differ(const block_row *a, const block_row *b, weft_difference *difference);

/* Such as "run 1" or "lumi 1:20". */
typedef struct block_text {
  char text[32];
} block_text;
block_text block_name(const block_row *self);

/* writer.c: sums the open block of each table, and appends it. Starts zeroed. */

typedef struct block_writer {
  arena memory;
  uint32_t count;
  block_row *open;      /* has `ends` if there is no open block */
  bool has_split_block; /* some row was appended before its block had ended */
} block_writer;

/* For a new file. It may have served another before. */
weft_status block_writer_start(block_writer *self, const layout *plan);
void block_writer_clear(block_writer *self);

/* Comes before each batch. Returns whether that has ended a block. */
bool block_writer_enter(block_writer *self, appender *out, uint32_t run, uint32_t lumi);

/* `sums` has a table or null for each table of blocks. `read` includes the batch. */
void block_writer_add_batch(block_writer *self, const weft_table *const *sums, uint32_t events,
                            uint64_t read);

/* The same two steps for a row from another file. */
void block_writer_add_row(block_writer *self, appender *out, uint32_t table, const block_row *row);

/* Appends what the open blocks have got since their last rows. */
void block_writer_flush(block_writer *self, appender *out, bool they_end);

/* copier.c: takes the rows of a file to a writer, commit by commit. Its memory is the store's. */

typedef struct block_copier {
  weft_store *from;
  struct copied_table {
    block_row next;
    bool has_next;
    uint64_t rows, events; /* copied so far */
  } * tables;
} block_copier;

weft_status block_copier_open(block_copier *self, weft_store *from);

/* Copies on, up to the commit that had `read` events. The new file had `before` when this began. */
weft_status block_copier_copy(block_copier *self, block_writer *to, appender *out, uint64_t before,
                              uint64_t read, bool *covered);

/* reader.c: gives the committed blocks of one table, each summed, in the order of their ids. Its
 * memory is the store's. */

typedef struct block_reader {
  weft_store *store;
  uint64_t block_count;
  bool sorted;     /* the file has just these rows, in this order */
  bool all_ended;  /* each row ends its block */
  block_row block; /* the one that was read last */

  block_row part;
  struct row_place *places;
  uint64_t row_count, rows_done;
} block_reader;

weft_status block_reader_open(block_reader *self, weft_store *store, uint32_t table);
weft_status block_reader_next(block_reader *self);

/* sort.c: for closed files. */

struct new_file;

/* Leaves one row for each block, in the order of their ids; in a `finished` file all have ended.
 * A kill leaves either the old rows or the new. The old ones keep their space. */
weft_status blocks_sort(const char *path, const struct new_file *file, bool finished);

/* Adds the space that the tables of blocks take. */
weft_status blocks_add_bytes(const char *path, uint64_t *bytes);

#endif
