# Counts the hits of each pixel, and stores the noisy ones as /job/mask.
plugins: [noisy_pixels]

source: {type: raw_file, files: [data/noisy.bin]}

conditions:
  cabling: {type: pixel_cabling, file: data/cablingMap.bin}

modules:
  unpack: {type: pixel_unpack, raw: source.raw, cabling: cabling}
  count: {type: noisy_count, digis: unpack.digis, modules: 96} # the innermost layer
  find: {type: noisy_find, hits: count.hits, events: count.events, max_rate: 0.1}

outputs:
  out:
    type: hdf5
    file: mask.h5
    products: {hits: count.hits, events: count.events, mask: find.mask}
