# Unpacks the raw data of the skim.
source: {type: hdf5, files: [skim.h5]}

conditions:
  cabling: {type: pixel_cabling, file: data/cablingMap.bin}

modules:
  unpack: {type: pixel_unpack, raw: source.raw, cabling: cabling}

outputs:
  out: {type: hdf5, file: digis.h5, products: [unpack.digis, unpack.errors]}
