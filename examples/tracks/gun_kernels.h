#ifndef TRACKS_GUN_KERNELS_H
#define TRACKS_GUN_KERNELS_H

#include <math.h>
#include <weft/random.h>

#include "detector.h"

WEFT_KERNEL(shoot, (weft_events, events), (uint32_t, each), (uint64_t, seed), (double, resolution),
            (particles_out, out)) {
  WEFT_FOR_ELEMENTS(event, events.count + 1) out.offsets[event] = event * each;
  WEFT_FOR_ELEMENTS(p, events.count * each) {
    weft_random random = weft_random_for(events.ids[p / each], seed, p % each);
    const double charge = weft_uniform(&random) < 0.5 ? -1 : 1;
    const double q_over_pt = charge / (0.5 * pow(100, weft_uniform(&random))); /* 0.5 to 50 GeV */
    const double phi = acos(-1) * (2 * weft_uniform(&random) - 1);
    const double eta = 3 * weft_uniform(&random) - 1.5;
    const double z0 = 4 * weft_normal(&random);
    out.q_over_pt[p] = (float)q_over_pt;
    out.phi[p] = (float)phi;
    out.eta[p] = (float)eta;
    out.z0[p] = (float)z0;
    out.x.start[p] = out.y.start[p] = out.z.start[p] = p * LAYERS;
    out.x.length[p] = out.y.length[p] = out.z.length[p] = LAYERS;

    for (uint32_t layer = 0, hit = p * LAYERS; layer < LAYERS; layer++, hit++) {
      const double r = radii[layer], curvature = BEND * q_over_pt, turn = asin(curvature * r / 2);
      const double azimuth = phi + turn + resolution / r * weft_normal(&random);
      const double z = z0 + sinh(eta) * 2 * turn / curvature + resolution * weft_normal(&random);
      out.x.values[hit] = (float)(r * cos(azimuth));
      out.y.values[hit] = (float)(r * sin(azimuth));
      out.z.values[hit] = (float)z;
    }
  }
}

#endif
