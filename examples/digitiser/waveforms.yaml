# Stores the amplitudes of all triggers, and the waveforms of one in a hundred.
plugins: [digitiser]

source: {type: digitiser_file, files: [data/*.dig]}

conditions:
  constants: {type: table, file: data/constants.h5, path: /constants}

modules:
  subtract: {type: digitiser_baseline, raw: source.raw, constants: constants}
  sample: {type: prescale, every: 100}

outputs:
  out:
    type: hdf5
    file: waveforms.h5
    products:
      times: source.times
      amplitudes: subtract.amplitudes
      kept: sample.decisions
      waveforms: {product: subtract.waveforms, require: [sample]}
