/* Loading conditions, and changing those that vary as the input goes on. Only the slot that is
 * reading calls these, or the job's thread while no batch runs. So payloads are loaded one at a
 * time and in input order, while earlier batches go on with theirs. */
#ifndef WEFT_CORE_INTERVALS_H
#define WEFT_CORE_INTERVALS_H

#include "batch/batch.h"
#include "store/conditions.h"

/* Calls the hook of constant conditions or a summary, and gives the store its tables. */
weft_status publish_once(store *products, const node *module);

/* The same for one range of varying conditions that an output keeps. */
weft_status publish_range(store *products, const node *provider);

/* Brings the store's payloads up to the batch's block, and lends them to the batch. */
weft_status intervals_enter(store *products, batch *next);

#endif
