# Raw data to tracks, a menu of paths, and monitoring for each luminosity block.
plugins: [trigger]

options: {on_error: skip}

source: {type: raw_file, files: [data/events.raw]}

conditions:
  cabling: {type: pixel_cabling, file: data/cablingMap.bin}
  gains: {type: pixel_gains, file: data/gain.bin}
  geometry: # the detector moved during the run
    - {type: table, file: data/geometry.h5, path: /before, lumis: ["1:1", "1:2"]}
    - {type: table, file: data/geometry.h5, path: /after, lumis: ["1:3", "1:9999"]}

modules:
  # Reconstruction. Each step runs only on the events for which a path needs it.
  unpack: {type: pixel_unpack, raw: source.raw, cabling: cabling}
  clusters: {type: pixel_cluster, digis: unpack.digis, gains: gains}
  hits: {type: space_hits, clusters: clusters, geometry: geometry}
  doublets: {type: hit_doublets, hits: hits, cap: 100_000}
  quadruplets: {type: hit_quadruplets, hits: hits, doublets: doublets, of_hit: doublets.of_hit}
  fit:
    type: quadruplet_fit
    hits: hits
    quadruplets: quadruplets
    field: 3.8
    error_rphi: 0.0010
    error_z: 0.0020
  tracks: {type: select, from: fit, where: chi2 < 16}

  # Filters.
  some_clusters: {type: cut, where: len(clusters) >= 4}
  many_clusters: {type: cut, where: len(clusters) >= 2400}
  many_tracks: {type: cut, where: sum(tracks.pt > 1) >= 120}
  stiff_track: {type: cut, where: any(tracks.pt > 30)}

  # Monitoring, on events that no cut on tracks has biased.
  z0: {type: histogram, x: tracks.z0, bins: [60, -15, 15], per: lumi, require: minimum_bias}
  chi2: {type: histogram, x: tracks.chi2, bins: [32, 0, 16], per: lumi, require: minimum_bias}

paths:
  high_pt: {filters: [some_clusters, stiff_track]}
  high_multiplicity: {filters: [many_clusters, many_tracks]}
  minimum_bias: {prescale: 5, filters: [some_clusters]}

outputs:
  physics:
    type: hdf5
    file: physics.h5
    require: {any: [high_pt, high_multiplicity, minimum_bias]}
    products: {bits: paths.decisions, clusters: clusters, hits: hits, tracks: tracks}
  errors: {type: hdf5, file: errors.h5, events: failed, products: [source.raw]}
