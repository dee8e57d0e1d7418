/* Remembers what each task named, and works out the edges only when they are asked for. */
#include <inttypes.h>

#include "flow.h"

typedef struct named_token {
  uint64_t number;
  bool written;
} named_token;

typedef struct node {
  size_t index, count;
  const weft_device *device; /* null for a host task */
  char name[TASK_NAME_SIZE];
  struct node *earlier, *later;
  named_token tokens[];
} node;

struct task_graph {
  pthread_mutex_t lock;
  node *first, *last;
};

weft_status task_graph_create(task_graph **graph) {
  WEFT_TRY(WEFT_NEW(*graph, 1));
  busy_lock_init(&(*graph)->lock);
  return WEFT_OK;
}

void task_graph_destroy(task_graph *graph) {
  for (node *each; graph && (each = graph->first); free(each)) graph->first = each->later;
  free(graph);
}

weft_status task_graph_add(task_graph *graph, const weft_task *task, const weft_device *device) {
  node *added = malloc(sizeof *added + task->count * sizeof *added->tokens);
  WEFT_TRY(weft_allocated(added));
  *added = (node){.count = task->count, .device = device};
  memcpy(added->name, task->name, sizeof added->name);
  for (size_t i = 0; i < task->count; i++)
    added->tokens[i] =
        (named_token){task->uses[i].token->number, task->uses[i].access != WEFT_READ};
  pthread_mutex_lock(&graph->lock);
  added->earlier = graph->last;
  added->index = graph->last ? graph->last->index + 1 : 0;
  *(graph->last ? &graph->last->later : &graph->first) = added;
  graph->last = added;
  pthread_mutex_unlock(&graph->lock);
  return WEFT_OK;
}

static void write_node(const node *task, FILE *file) {
  fprintf(file, "  t%zu [label=\"", task->index);
  for (const char *c = task->name; *c; c++) {
    if (*c == '"' || *c == '\\') fputc('\\', file);
    if (*c == '&')
      fputs("&amp;", file);
    else
      fputc((unsigned char)*c < ' ' ? ' ' : *c, file);
  }
  if (task->device)
    fprintf(file, "\\ndevice %u\", shape=box];\n", task->device->index);
  else
    fputs("\\nhost\"];\n", file);
}

static const named_token *find_token(const node *task, uint64_t number) {
  for (size_t i = 0; i < task->count; i++)
    if (task->tokens[i].number == number) return &task->tokens[i];
  return NULL;
}

static void write_edges(const node *task, named_token token, FILE *file) {
  bool after_readers = false;
  for (const node *other = task->earlier; other; other = other->earlier) {
    const named_token *theirs = find_token(other, token.number);
    if (!theirs) continue;
    if (theirs->written ? !after_readers : token.written)
      fprintf(file, "  t%zu -> t%zu [label=\"token %" PRIu64 "\"];\n", other->index, task->index,
              token.number);
    if (theirs->written) return;
    after_readers = token.written;
  }
}

weft_status weft_flow_write_graphviz(weft_flow *flow, FILE *file) {
  if (!flow->graph) return weft_fail(WEFT_ERROR_MISUSE, "the flow was created without keep_graph");
  fputs("digraph tasks {\n", file);
  pthread_mutex_lock(&flow->graph->lock);
  for (const node *task = flow->graph->first; task; task = task->later) {
    write_node(task, file);
    for (size_t i = 0; i < task->count; i++) write_edges(task, task->tokens[i], file);
  }
  pthread_mutex_unlock(&flow->graph->lock);
  fputs("}\n", file);
  if (fflush(file) == 0 && !ferror(file)) return WEFT_OK;
  return weft_fail_errno(WEFT_ERROR_IO, "cannot write the task graph");
}
