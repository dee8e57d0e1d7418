/* The device library without the framework: heat in a rod, cut into tiles. A tile's step needs only
 * its neighbours' last step, and tokens say just that. Two steps are recorded, and then replayed.
 *
 * usage: stencil [cpu | cuda | sim] */
#include <stdio.h>
#include <weft/memory.h>
#include <weft/task.h>

#include "stencil_kernels.h"

enum { TILES = 8, TILE_CELLS = 512, CELLS = TILES * TILE_CELLS, STEPS = 200 };

typedef struct simulation {
  weft_backend *backend;
  weft_device *device;
  weft_stream *stream;
  weft_flow *flow;
  void *rods[2]; /* on the device; the steps go back and forth between them */
  weft_token *tiles[2][TILES];
} simulation;

static weft_status set_up(simulation *s, const char *backend) {
  WEFT_TRY(weft_backend_open(backend, NULL, &s->backend));
  s->device = weft_backend_device(s->backend, 0);
  WEFT_TRY(weft_stream_create(s->device, &s->stream));
  for (int side = 0; side < 2; side++) {
    WEFT_TRY(
        weft_alloc(weft_device_allocator(s->device), NULL, CELLS * sizeof(float), &s->rods[side]));
    for (int t = 0; t < TILES; t++) WEFT_TRY(weft_token_create(s->backend, &s->tiles[side][t]));
  }
  return weft_flow_create(s->backend, &(weft_flow_options){.record = true}, &s->flow);
}

static weft_status step_tile(simulation *s, int from, int tile) {
  weft_token **before = s->tiles[from], **after = s->tiles[!from];
  int left = tile > 0 ? tile - 1 : tile, right = tile < TILES - 1 ? tile + 1 : tile;
  weft_task *task;
  WEFT_TRY(weft_task_begin(s->flow, s->device, "diffuse",
                           WEFT_USES({before[left], WEFT_READ}, {before[tile], WEFT_READ},
                                     {before[right], WEFT_READ}, {after[tile], WEFT_WRITE}),
                           &task));
  return weft_task_end(task, WEFT_LAUNCH(weft_task_stream(task), diffuse,
                                         weft_groups_for(TILE_CELLS), s->rods[from], s->rods[!from],
                                         CELLS, tile * TILE_CELLS, TILE_CELLS));
}

static weft_status simulate(simulation *s, float *rod) {
  for (int from = 0; from < 2; from++)
    for (int t = 0; t < TILES; t++) WEFT_TRY(step_tile(s, from, t));

  WEFT_TRY(weft_copy_to_device(s->stream, s->rods[0], rod, CELLS * sizeof *rod));
  for (int t = 0; t < TILES; t++)
    WEFT_TRY(weft_token_release(s->tiles[0][t], WEFT_WRITE, s->stream));
  for (int step = 0; step < STEPS; step += 2) WEFT_TRY(weft_flow_replay(s->flow));
  for (int t = 0; t < TILES; t++)
    WEFT_TRY(weft_token_acquire(s->tiles[0][t], WEFT_READ, s->stream));
  WEFT_TRY(weft_copy_to_host(s->stream, rod, s->rods[0], CELLS * sizeof *rod));
  return weft_stream_finish(s->stream);
}

static void tear_down(simulation *s) {
  weft_flow_destroy(s->flow);
  for (int i = 0; i < 2 * TILES; i++) weft_token_destroy(s->tiles[i % 2][i / 2]);
  weft_backend_close(s->backend);
}

int main(int argc, char **argv) {
  static float rod[CELLS], plain[2][CELLS];
  for (int i = 0; i < CELLS; i++) rod[i] = plain[0][i] = (float)(i % 1000);

  simulation s = {0};
  weft_status status = set_up(&s, argc > 1 ? argv[1] : "cpu");
  if (status == WEFT_OK) status = simulate(&s, rod);
  tear_down(&s);
  if (status != WEFT_OK) {
    fprintf(stderr, "stencil: %s\n", weft_message());
    return 1;
  }

  for (int step = 0; step < STEPS; step++)
    for (int i = 0; i < CELLS; i++) plain[!(step % 2)][i] = diffused(plain[step % 2], i, CELLS);
  int different = 0;
  for (int i = 0; i < CELLS; i++) different += rod[i] != plain[0][i];
  printf("after %d steps, %d of %d cells differ from a plain loop's\n", STEPS, different, CELLS);
  return different != 0;
}
