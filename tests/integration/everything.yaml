# One of each kind of module and product, over three runs.
plugins: [weft_testmodules]
source: {type: empty, events: 60, events_per_run: 25, events_per_lumi: 10}
conditions:
  table:
    - {type: test_conditions, first: 1000, runs: [1, 1]}
    - {type: test_conditions, first: 2000, rows: 2, runs: [2, 3]}
modules:
  number: {type: test_step}
  calibrated: {type: test_calibrate, input: number.values, table: table}
  box: {type: test_box, input: calibrated.values}
  unbox: {type: test_unbox, box: box.box}
  planned: {type: test_workspace, input: unbox.values}
  spawned: {type: test_outside, input: planned.values, spawn: true}
  hits: {type: test_hits, input: spawned.values, modulo: 6}
  host_hits: {type: test_host_hits, input: spawned.values, modulo: 6}
  bins: {type: test_histogram, input: spawned.values, bins: 7}
  host_bins: {type: test_histogram, input: spawned.values, bins: 7, backend: cpu}
  all: {type: test_total, counts: bins.counts}
  digest: {type: test_digest, input: planned.values}
outputs:
  out:
    type: hdf5
    file: out.h5
    products: {spawned: spawned.values, hits: hits.hits, host_hits: host_hits.hits}
services:
  counter: {type: test_counter}
