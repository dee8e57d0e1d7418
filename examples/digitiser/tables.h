#ifndef DIGITISER_TABLES_H
#define DIGITISER_TABLES_H

#include <weft/table.h>

#define TRIGGER_COLUMNS(X) X(uint64_t, timestamp, "ns")
WEFT_TABLE(trigger_times, TRIGGER_COLUMNS);

/* Conditions: a row per channel. */
#define CONSTANT_COLUMNS(X) X(float, baseline) X(float, gain, "mV")
WEFT_TABLE(channel_constants, CONSTANT_COLUMNS);

/* The rest have a row for each channel that fired. */

#define RAW_COLUMNS(X) X(uint8_t, channel) X(list(uint16_t), samples)
WEFT_TABLE(raw_waveforms, RAW_COLUMNS);

#define WAVEFORM_COLUMNS(X) X(uint8_t, channel) X(list(float), samples, "mV")
WEFT_TABLE(waveforms, WAVEFORM_COLUMNS);

#define AMPLITUDE_COLUMNS(X) X(uint8_t, channel) X(float, amplitude, "mV")
WEFT_TABLE(amplitudes, AMPLITUDE_COLUMNS);

#define SPECTRUM_COLUMNS(X) X(uint8_t, channel) X(list(float), magnitude, "mV")
WEFT_TABLE(spectra, SPECTRUM_COLUMNS);

#endif
