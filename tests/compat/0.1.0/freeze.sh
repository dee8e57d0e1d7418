#!/usr/bin/env bash
# How files/ and expected.txt were made, with the `weft` of this release.
set -euo pipefail

# interrupt JOB FOLDER SIGNAL BATCH
interrupt() {
  weft run "$1.yaml" --batch 2 --slots 1 \
    --set "services.stop={type: interrupt, number: $(kill -l "$3"), batch: $4}" || true
  mv "$1.h5.part" "files/$2"
}

./inputs.sh
mkdir files files/stopped files/killed
for job in pulses pixel; do
  weft run $job.yaml
  weft run $job.yaml --shard 0/2
  weft run $job.yaml --shard 1/2
  mv $job*.h5 files
done
weft run reread.yaml
mv reread.h5 files
interrupt pulses stopped TERM 15
interrupt pixel killed KILL 5
./use.sh >expected.txt
