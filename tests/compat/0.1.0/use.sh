#!/usr/bin/env bash
# What a user's script might do. It prints expected.txt.
set -euo pipefail

# status COMMAND...: prints how it ended.
status() {
  local code=0
  "$@" >/dev/null || code=$?
  echo "$code: $*"
}

# pick KEY.KEY... <JSON: prints those values.
pick() {
  python3 -c 'import functools, json, sys
top = json.load(sys.stdin)
for path in sys.argv[1:]:
    step = lambda value, key: value[int(key) if isinstance(value, list) else key]
    print(path, functools.reduce(step, path.split("."), top))' "$@"
}

build/embed
build/device cpu
build/device sim

weft run pulses.yaml --backend sim --threads 2 --slots=3 --batch 7 --max-events 44 \
  --log-level error --report report.json --trace trace.json --set options.sim.seed=3 \
  --set 'services.census={type: census, budget: 500MB}' \
  --set 'services.memory={type: memory_monitor}' \
  --set 'outputs.text={type: csv, file: rows.csv, products: [digitise.pulses], require: select}' \
  --set outputs.text.notes=one
pick status error backend devices threads slots batch events_read events_failed events_written \
  events_rejected in_flight outputs.out.written outputs.text.rejected census.events.read \
  census.events.seen <report.json
pick version backend_reason seconds events_per_second bytes_to_device bytes_to_host \
  peak_device_bytes peak_host_bytes limited_by modules.calibrate.host_seconds \
  modules.calibrate.device_seconds <report.json >/dev/null
pick traceEvents.0.ph <trace.json >/dev/null
cat rows.csv

status weft run pulses.yaml
status weft compare pulses.h5 files/pulses.h5
status weft run pulses.yaml --resume
status weft run pulses.yaml --force --max-events 20
status weft run pulses.yaml --resume
status weft compare pulses.h5 files/pulses.h5 --table pulses --json
status weft run pulses.yaml --force --events 1:7:2-3,2:7:30 --report report.json
pick events_read events_written <report.json
status weft run pulses.yaml --force --set options.on_error=stop --report report.json
pick status <report.json
status weft run pulses.yaml --force --backend sim --validate cpu --tolerance 1e-9
status weft run pulses.yaml --diagnose
status weft run pulses.yaml --force --set modules.select.least=many
status env SLURM_JOB_ID=5 SLURM_ARRAY_TASK_ID=1 SLURM_ARRAY_TASK_COUNT=2 \
  weft run pulses.yaml --shard auto --report report.json
pick events_read <report.1-of-2.json
status weft check pixel.yaml
status weft graph pixel.yaml
status weft describe histogram --plugin build/libfrozen.so
status weft devices --require cpu
status weft inspect files/pulses.h5 --event 1:7:2
status weft inspect missing.h5

weft check pulses.yaml --json | pick backend modules.2.label modules.2.type modules.2.kind
weft describe select --plugin build/libfrozen.so --json | pick 0.name 0.kind 0.section \
  0.parameters.1.default 0.inputs.0.columns.0.unit
weft inspect files/pulses.h5 --json | pick format state events events_read events_failed \
  tables.0.name tables.0.rows tables.0.columns.1.unit job.0.role provenance.version
