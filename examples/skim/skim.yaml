# Keeps the events that have FED errors, with their raw data.
source: {type: raw_file, files: [files/*.bin]}

conditions:
  cabling: {type: pixel_cabling, file: data/cablingMap.bin}

modules:
  unpack: {type: pixel_unpack, raw: source.raw, cabling: cabling}
  faulty: {type: cut, where: any(unpack.errors.code != 25)} # 25 is a disabled channel

outputs:
  out:
    type: hdf5
    file: skim.h5
    require: faulty
    products: {raw: source.raw, errors: unpack.errors}
