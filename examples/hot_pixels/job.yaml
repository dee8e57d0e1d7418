plugins: [build/libhot_pixels.so]

source: {type: raw_file, files: [data/raw.bin]}

conditions:
  cabling: {type: pixel_cabling, file: data/cablingMap.bin}

modules:
  unpack: {type: pixel_unpack, raw: source.raw, cabling: cabling}
  hot: {type: hot_pixels, digis: unpack.digis, threshold: 200}
  busy: {type: hot_filter, counts: hot.counts, min: 6000}
  spectrum: {type: adc_histogram, digis: unpack.digis, require: busy}

outputs:
  out:
    type: hdf5
    file: hot.h5
    products: {hot: hot.counts, busy: busy.decisions}
