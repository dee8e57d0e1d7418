#ifndef FROZEN_TABLES_H
#define FROZEN_TABLES_H

#include <weft/table.h>

#define SEED_COLUMNS(X) X(uint64_t, seed)
WEFT_TABLE(seeds, SEED_COLUMNS);

#define PULSE_COLUMNS(X) X(uint16_t, channel) X(float, height, "mV") X(list(int16_t), samples)
WEFT_TABLE(pulses, PULSE_COLUMNS);

#define ENERGY_COLUMNS(X) X(double, energy, "keV")
WEFT_TABLE(energies, ENERGY_COLUMNS);

#define COUNT_COLUMNS(X) X(uint64_t, count)
WEFT_TABLE(counts, COUNT_COLUMNS);

#endif
