/* A machine with four GPUs in exclusive mode, as the CUDA runtime shows it to one thread. */
#ifndef FAKE_NODE_H
#define FAKE_NODE_H

#include <stdbool.h>

/* The sets have a bit for each GPU. */
typedef struct fake_node {
  unsigned taken;    /* by other processes */
  unsigned too_old;  /* for any build */
  unsigned contexts; /* that this process has made */
  bool cannot_register;
  int allocated, registered; /* blocks of pinned memory, by the call that pinned them */
  int current;
} fake_node;

extern fake_node node;

#endif
