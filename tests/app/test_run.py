"""`weft run`: its files, shards, signals and advice."""

import json
import os
import pty
import resource
import shlex
import signal
import subprocess
import time

import h5py
import pytest
from jobs import read_json, write_job

STORED = {"out": {"type": "hdf5", "file": "out.h5", "products": ["a.values"]}}
SLOW = {"type": "test_host_step", "delay": 1000}
FOR_EVER = {"type": "empty", "events": 10**9}


def fault(how):
    return {
        "first": {"type": "test_step"},
        "a": {"type": "test_fault", "input": "first", "how": how, "events": [37]},
    }


def command_after(heading, text):
    lines = text.splitlines()
    return next(lines[i + 1] for i, line in enumerate(lines) if heading in line)


def shell(command, folder):
    return subprocess.run(
        command, shell=True, cwd=folder, capture_output=True, text=True, timeout=300, check=False
    )


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def start(build, tmp_path):
    """Starts `weft run` in the background."""
    started = []

    def run(*arguments, stderr=subprocess.PIPE, **options):
        command = [build / "bin/weft", "run", "job.yaml", *arguments]
        started.append(subprocess.Popen(command, cwd=tmp_path, stderr=stderr, text=True, **options))
        return started[-1]

    yield run
    for process in started:
        with process:
            process.kill()


def test_a_report_is_written_after_a_failure(weft, tmp_path):
    write_job(tmp_path, modules=fault("fail_event"))
    weft("run", "job.yaml", "--report", "r.json", status=1)
    report = read_json(tmp_path / "r.json")
    assert report["status"] == "WEFT_ERROR_DATA"
    assert "37" in report["error"]
    weft("run", os.fsdecode(b'caf\xe9 "\\.yaml'), "--report", "r.json", status=2, errors="replace")
    assert read_json(tmp_path / "r.json")["error"].startswith('caf\\xE9 "\\.yaml: cannot open')


@pytest.mark.parametrize("flag", ["--report", "--trace"])
def test_a_wrong_path_is_refused_before_the_job_runs(weft, tmp_path, flag):
    write_job(tmp_path, outputs=STORED)
    said = weft("run", "job.yaml", flag, "absent/r.json", status=2).stderr
    assert f"{flag}: cannot write absent/r.json" in said
    (tmp_path / "notes.txt").write_text("precious")
    assert "not JSON" in weft("run", "job.yaml", flag, "notes.txt", status=2).stderr
    assert (tmp_path / "notes.txt").read_text() == "precious"
    assert sorted(os.listdir(tmp_path)) == ["job.yaml", "notes.txt"]


@pytest.mark.parametrize("flag", ["--report", "--trace"])
def test_a_file_size_limit_gets_a_message(weft, tmp_path, flag):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    write_job(tmp_path)
    result = weft("run", "job.yaml", flag, "r.json", status=1, preexec_fn=limit)
    assert "r.json" in result.stderr
    assert "File too large" in result.stderr


def test_events_are_picked_and_a_quiet_job_says_nothing(weft, tmp_path):
    write_job(tmp_path, outputs=STORED)
    assert weft("run", "job.yaml", "--events", "1:1:3,1:1:50-52", "--log-level=error").stderr == ""
    with h5py.File(tmp_path / "out.h5") as file:
        assert list(file["events/event"]) == [3, 50, 51, 52]


def test_validate_finds_a_planted_difference(weft, tmp_path):
    write_job(tmp_path, modules=fault("flip"))
    assert "1:1:37" in weft("run", "job.yaml", "--validate", "cpu", status=1).stderr
    weft("run", "job.yaml", "--validate", "cpu", "--set", "modules.a.events=[]")


SRUN = "SLURM_JOB_ID=5 SLURM_STEP_ID=0 SLURM_PROCID=1 SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=2"
SCRIPT = "SLURM_JOB_ID=5 SLURM_PROCID=0 SLURM_NTASKS=8"
INHERITED = f"{SCRIPT} SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=4"
ARRAY = "SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_TASK_COUNT=10 SLURM_ARRAY_TASK_MIN=1"


def launched(variables):
    outside = {k: v for k, v in os.environ.items() if not k.startswith(("SLURM", "OMPI", "PMI"))}
    return outside | dict(word.split("=") for word in variables.split())


@pytest.mark.parametrize(
    ("variables", "shard", "shards"),
    [
        (SRUN, 1, 2),
        (f"{SRUN} OMPI_COMM_WORLD_RANK=3 OMPI_COMM_WORLD_SIZE=4", 3, 4),
        (f"{SCRIPT} PMI_RANK=4 PMI_SIZE=5", 4, 5),
        (f"{SCRIPT} {ARRAY}", 2, 10),
        (f"{SRUN} {ARRAY}", 1, 2),
        (f"{SRUN} {ARRAY} SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1", 2, 10),
        (f"{INHERITED} SLURM_GTIDS=0,1 SLURM_STEP_TASKS_PER_NODE=2(x2)", 0, 4),
        (f"{INHERITED} SLURM_GTIDS=0 SLURM_STEP_TASKS_PER_NODE=1(x4)", 0, 4),
        (f"{INHERITED} SLURM_GTIDS=0 SLURM_STEP_TASKS_PER_NODE=4 {ARRAY}", 2, 10),
        (f"{INHERITED} SLURM_NTASKS=1 {ARRAY}", 2, 10),
        (f"{INHERITED} SLURM_STEP_ID=-5 {ARRAY}", 2, 10),
        (f"{SCRIPT} PMI_RANK=1 PMI_SIZE=4 PMI_JOBID=55.0 {ARRAY}", 2, 10),
        (f"{SCRIPT} PMI_RANK=1 PMI_SIZE=4 PMI_JOBID=55.0 MPI_LOCALRANKID=1", 1, 4),
    ],
)
def test_the_nearest_launcher_gives_the_shard(weft, tmp_path, variables, shard, shards):
    write_job(tmp_path, outputs=STORED)
    weft("run", "job.yaml", "--shard", "auto", "--report", "r.json", env=launched(variables))
    assert read_json(tmp_path / f"r.{shard}-of-{shards}.json")["events_read"] == 100 // shards
    with h5py.File(tmp_path / f"out.{shard}-of-{shards}.h5") as file:
        assert file["events/event"][0] == 100 // shards * shard + 1


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ("", "found no rank"),
        (SCRIPT, "start it with srun"),
        (f"{SCRIPT} SLURM_STEP_ID=-5", "start it with srun"),
        (f"{SCRIPT} SLURM_STEP_ID=4294967290", "start it with srun"),
        ("PMI_RANK=x PMI_SIZE=2", "PMI_RANK is 'x'"),
        (f"{ARRAY} SLURM_ARRAY_TASK_MAX=20", "has gaps"),
    ],
)
def test_a_shard_is_never_guessed(weft, tmp_path, variables, message):
    write_job(tmp_path)
    result = weft("run", "job.yaml", "--shard", "auto", status=2, env=launched(variables))
    assert message in result.stderr


def test_the_local_rank_picks_the_device(weft, tmp_path):
    options = {"backend": "sim", "sim": {"devices": 3}}
    write_job(tmp_path, options=options, services={"setup": {"type": "device_setup"}})
    variables = launched(f"{SRUN} SLURM_LOCALID=5")
    weft("run", "job.yaml", "--shard", "auto", "--report", "r", env=variables)
    assert list(read_json(tmp_path / "r.1-of-2")["device_setup"]) == ["sim2", "pinned"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_job_and_says_how_to_go_on(start, tmp_path, number):
    write_job(tmp_path, module=SLOW, source=FOR_EVER, outputs=STORED)
    process = start("--force", "--report", "r.json")
    wait_for((tmp_path / "out.h5.part").exists)
    process.send_signal(number)
    command = command_after("To go on", process.communicate(timeout=120)[1])
    assert process.returncode == 128 + number
    stopped = read_json(tmp_path / "r.json")
    assert stopped["status"] == "WEFT_ERROR_STOPPED"
    total = stopped["events_read"] + 5
    assert shell(f"{command} --max-events {total}", tmp_path).returncode == 0
    with h5py.File(tmp_path / "out.h5") as file:
        assert list(file["events/event"]) == list(range(1, total + 1))


def test_a_signal_during_start_up_is_not_lost(start, tmp_path):
    write_job(tmp_path, source=FOR_EVER)
    text = (tmp_path / "job.yaml").read_text()
    (tmp_path / "job.yaml").unlink()
    os.mkfifo(tmp_path / "job.yaml")
    process = start()
    with open(tmp_path / "job.yaml", "w") as pipe:
        process.terminate()
        pipe.write(text)
    assert process.wait(120) == 128 + signal.SIGTERM


def test_a_hung_module_ends_the_process(weft, tmp_path):
    write_job(tmp_path, modules=fault("hang"))
    weft("run", "job.yaml", "--set", "options.timeout=0.3", "--report", "r.json", status=1)
    assert read_json(tmp_path / "r.json")["status"] == "WEFT_ERROR_TIMEOUT"


def test_a_job_outlives_the_reader_of_its_messages(start, tmp_path):
    write_job(tmp_path)
    reader, writer = os.pipe()
    os.close(reader)
    assert start(stderr=writer).wait(120) == 0
    os.close(writer)


@pytest.mark.parametrize("closed", [[2], [1, 2], [0, 1, 2]], ids=str)
def test_closed_streams_harm_no_file(weft, tmp_path, closed):
    write_job(tmp_path, modules=fault("fail_event"), outputs=STORED)
    options = ["--set", "options.on_error=skip", "--report", "r.json", "--trace", "t.json"]
    weft("run", "job.yaml", *options, preexec_fn=lambda: [os.close(number) for number in closed])
    assert read_json(tmp_path / "r.json")["events_failed"] == 1
    assert read_json(tmp_path / "t.json")["traceEvents"]
    assert b"weft: " not in (tmp_path / "out.h5").read_bytes()


def test_a_result_for_a_closed_stream_is_a_failure(weft):
    assert "standard output" in weft("describe", status=1, preexec_fn=lambda: os.close(1)).stderr


def test_text_from_a_file_is_escaped(weft, tmp_path):
    label = "\x1b[2J\x9b\r"
    module = {"type": "test_fault", "input": "first", "events": [37]}
    write_job(tmp_path, label, modules={"first": {"type": "test_step"}, label: module})
    job = tmp_path / "job.yaml"
    job.write_text(json.dumps(read_json(job)))  # YAML takes these characters only as escapes
    results = [
        weft("run", "job.yaml", status=1),
        weft("run", "job.yaml", "--set", "options.on_error=skip", "--report", "/dev/stdout"),
        weft("run", "job.yaml", "--set", f"modules.{label}.colour=red", status=2),
        weft("run", "job.yaml", "--set", f"modules.{label}.how=trap", status=1),
        weft("check", "job.yaml"),
        weft("check", "job.yaml", "--json"),
        weft("graph", "job.yaml"),
    ]
    for result in results:
        said = result.stdout + result.stderr
        assert "[2J" in said
        assert not set(said) & set("\x1b\x9b")
    assert label in [module["label"] for module in json.loads(results[5].stdout)["modules"]]
    again = command_after("one at a time", results[3].stderr)
    assert label.encode() in subprocess.check_output(["bash", "-c", f"echo {again}"])


def test_the_command_printed_after_a_trap_names_the_event(weft, tmp_path):
    write_job(tmp_path, modules=fault("trap"), outputs=STORED)
    odd = 'outputs.out.file=it\'s "$HOME" é.h5'
    failed = weft("run", "job.yaml", "--set", odd, "--events", "1:1:1-90", status=1)
    again = shell(command_after("one at a time", failed.stderr), tmp_path)
    assert again.returncode == 1
    assert "1:1:37" in again.stderr
    assert "'a'" in again.stderr
    finish = command_after("on the CPU", failed.stderr)
    assert shlex.split(finish)[3:5] == ["--set", odd]
    assert finish.endswith(" --resume --backend cpu")


def test_progress_shows_on_a_terminal(start, tmp_path):
    write_job(tmp_path, module=SLOW, source=FOR_EVER)
    screen, terminal = pty.openpty()
    start(stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        text = b""
        while b" a second" not in text:
            text += shown.read(1000)
    assert b"\r\x1b[K" in text
