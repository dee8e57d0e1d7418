/* Conditions that never change are loaded before the first event, into the store's entries. Those
 * that vary come in payloads: the tables of one provider for one interval of luminosity blocks. A
 * device gets its copy of either on first use. These calls take the store's lock. */
#ifndef WEFT_CORE_CONDITIONS_H
#define WEFT_CORE_CONDITIONS_H

#include "store/store.h"

/* Constant once it is added, but for `users`, `next` and its entries' copies on devices. */
typedef struct payload {
  store *store;
  const node *provider;
  spec_interval valid;
  scope memory;
  store_entry *entries; /* by port index */
  bool stays;           /* until the job ends, since it cannot be loaded again */
  uint32_t users;
  struct payload *next;
} payload;

/* It has no tables yet. The caller is its one user. */
weft_status payload_create(store *self, const node *provider, payload **made);

/* Lets conditions_find() find it. */
void payload_add(payload *self);

/* Adds a user, until the scope is cleared. */
weft_status payload_use(payload *self, scope *user);

/* The last user frees it, or if it stays, its copies on devices. Accepts null. */
void payload_release(void *data);

/* The provider's payload for that block, with the caller as a new user; or null. */
payload *conditions_find(store *self, const node *provider, uint64_t lumi);

/* The entry with a product's table for a block, by its key. `in_force` has a payload for each
 * of the graph's varying conditions, or null where none covers that block. */
weft_status conditions_entry(const store *self, payload *const *in_force, const product *first,
                             uint64_t lumi, store_entry **entry);

/* The table on the stream's device, ordered before the stream's later work. It is kept at least
 * until `user` is cleared. */
weft_status conditions_on_device(store *self, store_entry *entry, const product *of,
                                 weft_stream *stream, scope *user, const weft_table **table);

/* Frees the payloads' copies on devices that no batch is using. */
void conditions_drop_copies(store *self);

/* After the last batch. */
void conditions_destroy(store *self);

#endif
