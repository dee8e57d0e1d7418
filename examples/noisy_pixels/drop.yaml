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
  quiet: # a module has 160 rows, each of 416 columns, which are 52 bytes of the bitmap
    type: select
    from: unpack.digis
    where: not (noisy.bits[(module * 160 + row) * 52 + col // 8] >> col % 8) & 1
  cluster: {type: pixel_cluster, digis: quiet, gains: gains}

outputs:
  out:
    type: hdf5
    file: quiet.h5
    products: {digis: quiet, clusters: cluster.clusters}
