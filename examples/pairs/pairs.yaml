# Raw data to clusters, hits in space, and pairs between the two innermost layers.
plugins: [pairs]

source: {type: raw_file, files: [data/raw.bin]}

conditions:
  cabling: {type: pixel_cabling, file: data/cablingMap.bin}
  gains: {type: pixel_gains, file: data/gain.bin}
  geometry: {type: table, file: data/geometry.h5, path: /geometry}

modules:
  unpack: {type: pixel_unpack, raw: source.raw, cabling: cabling}
  cluster: {type: pixel_cluster, digis: unpack.digis, gains: gains}
  place: {type: space_hits, clusters: cluster.clusters, geometry: geometry}
  pair: {type: hit_pairs, hits: place.hits, inner: 1, outer: 2, max_dphi: 0.05, max_z0: 12}

outputs:
  out:
    type: hdf5
    file: pairs.h5
    products: {clusters: cluster.clusters, hits: place.hits, pairs: pair.pairs}
