# Three branches of different speeds that meet again, on the device and then on the host.
plugins: [weft_testmodules]
source: {type: test_source, events: 50}
modules:
  slow: {type: test_step, input: source.values, times: 2, delay: 500}
  quick: {type: test_step, input: source.values, plus: 1}
  outside: {type: test_outside, input: source.read, delay: 200}
  join: {type: test_step, input: quick.values, other: slow.values, times: 1000}
  last: {type: test_host_step, input: join.values, other: outside.values, times: 100}
outputs:
  out: {type: hdf5, file: out.h5, products: {join: join.values, last: last.values}}
