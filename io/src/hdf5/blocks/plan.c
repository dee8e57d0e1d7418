/* The tables of blocks in a layout. */
#include "blocks.h"

#include <string.h>
#include <weft/internal/histograms.h>

#define HEAD_COLUMN(name, type) {#name, type},
static const weft_column head[] = {WEFT_BLOCK_COLUMNS(HEAD_COLUMN)};

bool blocks_head_has(weft_period per, const char *column) {
  return per == WEFT_PER_LUMI || strcmp(column, "lumi") != 0;
}

uint32_t blocks_head_size(weft_period per) {
  return WEFT_COUNT_OF(head) - (per == WEFT_PER_RUN);
}

static weft_status describe_histogram(arena *memory, const weft_binning *binning,
                                      weft_column *columns) {
  const uint8_t rank = (uint8_t)weft_axis_count(binning);
  uint32_t *shape;
  WEFT_TRY(ARENA_NEW(memory, shape, rank + 3));
  for (uint32_t a = 0; a < rank; a++) shape[a] = weft_axis_size(&binning->axes[a]);
  columns[0] = (weft_column){"values", binning->weighted ? WEFT_F64 : WEFT_I64, .rank = rank,
                             .shape = shape};
  if (!binning->weighted) return WEFT_OK;
  memcpy(shape + rank, (uint32_t[]){weft_bin_count(binning), 2, WEFT_SUM_WORDS_},
         3 * sizeof *shape);
  columns[1] = (weft_column){"variances", WEFT_F64, .rank = rank, .shape = shape};
  columns[2] = (weft_column){"weft_exact", WEFT_U64, .rank = 3, .shape = shape + rank};
  return WEFT_OK;
}

/* All the rows of a column become one array. */
static weft_status describe_accumulator(arena *memory, const weft_product *product,
                                        weft_column *columns) {
  for (uint32_t c = 0; c < product->schema->column_count; c++) {
    const weft_column *column = &product->schema->columns[c];
    for (size_t h = 0; h < WEFT_COUNT_OF(head); h++)
      if (strcmp(column->name, head[h].name) == 0)
        return weft_fail(WEFT_ERROR_CONFIG, "the name of its column '%s' is taken in such a table",
                         column->name);
    uint32_t *shape;
    WEFT_TRY(ARENA_NEW(memory, shape, 1 + column->rank));
    shape[0] = product->rows;
    for (unsigned d = 0; d < column->rank; d++) shape[1 + d] = column->shape[d];
    columns[c] = (weft_column){column->name, column->type, .unit = column->unit,
                               .rank = column->rank + 1, .shape = shape};
  }
  return WEFT_OK;
}

static weft_status describe(arena *memory, const weft_product *product, weft_stored_blocks *table) {
  const weft_binning *binning = weft_binning_of(product->port);
  const bool weighted = binning && binning->weighted;
  const uint32_t count =
      blocks_head_size(product->per) + (weighted ? 3 : product->schema->column_count);
  weft_column *columns;
  WEFT_TRY(ARENA_NEW(memory, columns, count));
  *table = (weft_stored_blocks){
      product->name, product->origin, product->per, weighted, {product->name, count, columns}};
  weft_column *next = columns;
  for (size_t h = 0; h < WEFT_COUNT_OF(head); h++)
    if (blocks_head_has(product->per, head[h].name)) *next++ = head[h];
  WEFT_TRY(binning ? describe_histogram(memory, binning, next)
                   : describe_accumulator(memory, product, next));
  for (; next < columns + count; next++)
    if (weft_column_check(next) != WEFT_OK) return WEFT_ERROR_CONFIG;
  return WEFT_OK;
}

static int by_period_and_name(const void *a, const void *b) {
  const weft_product *x = a, *y = b;
  return x->per != y->per ? (int)x->per - (int)y->per : strcmp(x->name, y->name);
}

weft_status blocks_plan(arena *memory, weft_products products, layout *plan, weft_port **ports) {
  weft_product *kept;
  weft_stored_blocks *tables;
  uint32_t count = 0;
  WEFT_TRY(ARENA_NEW(memory, kept, products.count));
  for (uint32_t i = 0; i < products.count; i++)
    if (products.items[i].per != WEFT_PER_JOB) kept[count++] = products.items[i];
  qsort(kept, count, sizeof *kept, by_period_and_name);
  WEFT_TRY(ARENA_NEW(memory, tables, count));
  for (uint32_t t = 0; t < count; t++) {
    ports[t] = kept[t].port;
    WEFT_TRY(weft_explain(describe(memory, &kept[t], &tables[t]), "%s cannot be kept per %s",
                          kept[t].origin, kept[t].per == WEFT_PER_RUN ? "run" : "lumi"));
  }
  return blocks_add(memory, plan, tables, count, "");
}

weft_status blocks_add(arena *memory, layout *plan, const weft_stored_blocks *tables,
                       uint32_t count, const char *suffix) {
  size_t total = plan->first_of_blocks;
  for (uint32_t t = 0; t < count; t++) total += tables[t].schema.column_count;
  dataset_spec *datasets;
  WEFT_TRY(ARENA_NEW(memory, datasets, total));
  dataset_spec *next = mempcpy(datasets, plan->datasets, plan->first_of_blocks * sizeof *datasets);
  for (const weft_stored_blocks *table = tables; table < tables + count; table++) {
    for (uint32_t c = 0; c < table->schema.column_count; c++) {
      const weft_column *column = &table->schema.columns[c];
      const char *path = arena_print(memory, "%s%s/%s/%s", weft_blocks_group(table->per), suffix,
                                     table->name, column->name);
      WEFT_TRY(weft_allocated(path));
      *next++ = (dataset_spec){path, *column, OF_VALUES, PER_BLOCK};
    }
  }
  plan->datasets = datasets;
  plan->dataset_count = (int)total;
  plan->block_tables = tables;
  plan->block_table_count = count;
  return WEFT_OK;
}

int blocks_index(const layout *plan, const weft_stored_blocks *like) {
  for (uint32_t t = 0; t < plan->block_table_count; t++)
    if (plan->block_tables[t].per == like->per &&
        strcmp(plan->block_tables[t].name, like->name) == 0)
      return (int)t;
  return -1;
}

int blocks_first_dataset(const layout *plan, uint32_t table) {
  int s = plan->first_of_blocks;
  for (uint32_t t = 0; t < table; t++) s += (int)plan->block_tables[t].schema.column_count;
  return s;
}
