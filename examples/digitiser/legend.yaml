# The amplitudes of one channel's waveforms, from a raw file of the LEGEND experiment as it is.
plugins: [digitiser]

source:
  type: hdf5
  files: [data/*.lh5]
  tables:
    raw:
      path: /ch1084803/raw
      group_by: eventnumber
      columns: {channel: channel, samples: waveform/values}

conditions:
  constants: {type: table, file: data/constants.h5, path: /constants}

modules:
  subtract: {type: digitiser_baseline, raw: source.raw, constants: constants}

outputs:
  out: {type: hdf5, file: amplitudes.h5, products: [subtract.amplitudes]}
