# Drops the digis of the pixels that find.yaml found, and clusters the rest.
plugins: [noisy_pixels]

source: {type: raw_file, files: [data/noisy.bin]}

conditions:
  cabling: {type: pixel_cabling, file: data/cablingMap.bin}
  gains: {type: pixel_gains, file: data/gain.bin}
  mask: {type: table, file: mask.h5, path: /job/mask}
  noisy: {type: noisy_lookup, mask: mask}

modules:
  unpack: {type: pixel_unpack, raw: source.raw, cabling: cabling}
  drop: {type: noisy_drop, digis: unpack.digis, noisy: noisy}
  cluster: {type: pixel_cluster, digis: drop.quiet, gains: gains}

outputs:
  out:
    type: hdf5
    file: quiet.h5
    products: {digis: drop.quiet, clusters: cluster.clusters}
