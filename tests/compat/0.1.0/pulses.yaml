plugins: [build/libfrozen.so]
options: {backend: cpu, on_error: skip, timeout: 100, device_memory: 1GiB}
x-gains: &gains {type: gains, factors: [1, 1.5, 2.25]}

source: {type: counter, events: 6e1, per_run: 25}

conditions:
  gains:
    - {<<: *gains, runs: 1}
    - {<<: *gains, runs: [2, 9], doubled: yes, sign: minus, offset: -0.5}

modules:
  digitise: {type: digitiser, seeds: source.seeds, most: 0x5}
  calibrate: {type: calibration, pulses: digitise.pulses, gains: gains}
  tally: {type: tally, table: digitise, bad: [4, 41]}
  define: {type: define, tally: tally}
  select: {type: select, energies: calibrate, least: 30}
  third: {type: prescale, every: 3, offset: 1}
  histogram: {type: histogram, energies: calibrate.energies, require: select, count: 12}
  total: {type: sum, bins: histogram.bins}

outputs:
  out:
    type: hdf5
    file: pulses.h5
    veto: [third]
    chunk_rows: 64
    commit_events: 8
    products:
      pulses: digitise.pulses
      energies: {product: calibrate.energies, require: select}
      sizes: define.sizes
