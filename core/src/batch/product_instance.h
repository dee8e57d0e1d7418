/* One product of one batch or attempt, in each memory that it has reached. That batch or attempt
 * owns it, so it has no lock. It starts zeroed. */
#ifndef WEFT_CORE_PRODUCT_INSTANCE_H
#define WEFT_CORE_PRODUCT_INSTANCE_H

#include "graph/graph.h"
#include "memory/reshape.h"
#include "memory/transfer.h"

typedef struct product_instance {
  table_buffer *in[SPACE_COUNT];
  table_buffer *batch_sums; /* of an accumulator that is kept per run or lumi */
  void *object;             /* of an opaque product */
  row_origin rows;          /* as it was put; set only in an attempt */
  memory_space made_in;
  bool put;
  bool put_by_read; /* so it stays when the source has to load again */
  bool checked;     /* the source put it for the whole batch, and it was checked then */
  bool selected;    /* it has no rows for events that did not pass, because its input has none */
  const struct selection *selection; /* its producer's; the other events have no rows */
  bool blank_on_host; /* unless it has one per event, which are blanked once they are there */
  bool lends_rows;    /* to another output, so it cannot grow */
  bool on_host;       /* so any other memory can get it now */
  counting counting;  /* of its rows */
  struct weft_port *counted_by; /* their parent; null for events */
  counting *value_countings;    /* by column, once a list is counted */
  uint32_t *value_room;         /* by column, once a list has grown */
  download download;
  struct slot_stream *downloading; /* where the last part of the download was queued */
  uint64_t ticket;                 /* for that part */
} product_instance;

#endif
