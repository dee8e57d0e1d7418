#include "block_table.h"

#include <weft/internal/basics.h>

static block **bucket_of(const block_table *table, const void *memory) {
  return &table->buckets[(uintptr_t)memory * UINT64_C(0x9E3779B97F4A7C15) >> (64 - table->bits)];
}

static void insert(block_table *table, block *added) {
  block **bucket = bucket_of(table, added->memory);
  added->next_in_bucket = *bucket;
  *bucket = added;
}

weft_status block_table_init(block_table *table) {
  *table = (block_table){.bits = 8};
  return WEFT_NEW(table->buckets, (size_t)1 << table->bits);
}

/* With no memory to grow, the table only gets slower. */
static void grow(block_table *table) {
  size_t size = (size_t)1 << table->bits;
  block_table larger = {calloc(2 * size, sizeof(block *)), table->count, table->bits + 1};
  if (!larger.buckets) return;
  for (size_t i = 0; i < size; i++)
    for (block *moved; (moved = table->buckets[i]); insert(&larger, moved))
      table->buckets[i] = moved->next_in_bucket;
  free(table->buckets);
  *table = larger;
}

void block_table_add(block_table *table, block *added) {
  if (++table->count >> table->bits) grow(table);
  insert(table, added);
}

void block_table_remove(block_table *table, const block *removed) {
  block **link = bucket_of(table, removed->memory);
  while (*link != removed) link = &(*link)->next_in_bucket;
  *link = removed->next_in_bucket;
  table->count--;
}

block *block_table_find(const block_table *table, const void *memory) {
  block *found = *bucket_of(table, memory);
  while (found && found->memory != memory) found = found->next_in_bucket;
  return found;
}

block *block_table_close(block_table *table) {
  block *all = NULL;
  for (size_t i = 0; table->buckets && i < (size_t)1 << table->bits; i++)
    for (block *each = table->buckets[i]; each; each = each->next_in_bucket) {
      each->next_cached = all;
      all = each;
    }
  free(table->buckets);
  return all;
}
