# The graph 1 -> 2 -> 3, 1 -> 4 and 5 -> 6. The output keeps 3, 4 and 5, so 6 runs only if an
# analyzer is added for it.
plugins: [weft_testmodules]
source: {type: empty, events: 50}
modules:
  p1: {type: test_dual_step, times: 10}
  p2: {type: test_dual_step, input: p1.values, plus: 2}
  p3: {type: test_fetch, input: p2.values}
  p4: {type: test_loop, input: p1.values, target: 300}
  p5: {type: test_host_step, times: 5}
  p6: {type: test_step, input: p5.values, plus: 6}
outputs:
  out: {type: hdf5, file: out.h5, products: {p3: p3.values, p4: p4.values, p5: p5.values}}
services:
  counter: {type: test_counter}
