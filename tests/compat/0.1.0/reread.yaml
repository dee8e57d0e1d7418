plugins: [build/libfrozen.so]
options: {backend: cpu}

source: {type: hdf5, files: files/pulses.h5, tables: [pulses, energies]}

conditions:
  old: {type: table, file: files/pulses.h5, path: /job/histogram_bins}

modules:
  histogram: {type: histogram, energies: source.energies, width: 20}
  total: {type: sum, bins: old}

outputs:
  out: {type: hdf5, file: reread.h5, chunk_rows: 256, products: [source.pulses]}
  nowhere: {type: discard, products: [source.energies], to_host: true}
