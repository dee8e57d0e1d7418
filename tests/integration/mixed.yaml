# A chain that changes memory at each link, unless the job's backend is cpu or sim itself.
plugins: [weft_testmodules]
source: {type: empty, events: 50}
modules:
  first: {type: test_step, times: 3}
  hits: {type: test_hits, input: first.values, modulo: 7, backend: cpu}
  sum: {type: test_sum, hits: hits.hits}
  simulated: {type: test_step, input: sum.values, plus: 1, backend: sim}
  again: {type: test_step, input: simulated.values, times: 2}
outputs:
  out: {type: hdf5, file: out.h5, products: {by_hit: sum.by_hit, again: again.values}}
