#ifndef WEFT_CORE_HOLDING_H
#define WEFT_CORE_HOLDING_H

#include "graph/graph.h"
#include "memory/reshape.h"
#include "memory/transfer.h"

/* One product of one batch, in each memory that it has reached. Starts zeroed. */
typedef struct holding {
  stored *in[PLACE_COUNT];
  void *object; /* of an opaque product */
  bool put;
  place made_in;
  bool final;    /* checked already, with no rows for events that did not pass */
  bool selected; /* has no rows for events that did not pass, because its input has none */
  bool on_host;  /* any other memory can read it now */
  counting counting;
  download download;
  struct lane *downloading; /* where the last part of the download was queued */
  uint64_t ticket;
} holding;

#endif
