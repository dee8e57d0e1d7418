plugins: [build/libfrozen.so]
options: {backend: cpu}

source: {type: raw_file, files: [data/*.raw], preload: true}

conditions:
  cabling: {type: pixel_cabling, file: data/cablingMap.bin}
  gains: {type: pixel_gains, file: data/gain.bin}

modules:
  unpack: {type: pixel_unpack, raw: source.raw, cabling: cabling}
  cluster: {type: pixel_cluster, digis: unpack.digis, gains: gains}
  busy: {type: count_filter, table: cluster.clusters, min: 20}

outputs:
  out:
    type: hdf5
    file: pixel.h5
    require: busy
    compression: none
    chunk_rows: 256
    commit_events: 2
    products: [unpack.digis, cluster.clusters]
