# Stores the spectra of one trigger in a hundred. It needs a GPU.
plugins: [digitiser, digitiser_fft]

source: {type: digitiser_file, files: [data/*.dig]}

conditions:
  constants: {type: table, file: data/constants.h5, path: /constants}

modules:
  sample: {type: prescale, every: 100}
  subtract: {type: digitiser_baseline, raw: source.raw, constants: constants, require: [sample]}
  fft: {type: digitiser_fft, waveforms: subtract.waveforms, require: [sample]}

outputs:
  out:
    type: hdf5
    file: spectra.h5
    require: [sample]
    products: {times: source.times, spectra: fft.spectra}
