# Simulated particles, and the helices that are fitted to their hits.
plugins: [tracks]

source: {type: empty, events: 500}

modules:
  gun: {type: particle_gun, per_event: 20}
  fit: {type: helix_fit, hits: gun.shot}

outputs:
  out:
    type: hdf5
    file: tracks.h5
    products: {particles: gun.shot, tracks: fit.tracks}
