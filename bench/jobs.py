"""The jobs that are timed. They leave every option at its default, except those passed in."""

from pathlib import Path

from measure import Bench, Job

DIGIS = {"digis": "unpack.digis", "errors": "unpack.errors"}
CLUSTERS = {**DIGIS, "clusters": "cluster.clusters", "members": "cluster.members"}
ENDLESS = 1_000_000  # passes; --max-events ends the job


def pixel(bench: Bench, file: Path, preload: bool, output: Job, options: Job) -> Job:
    job: Job = {
        "options": options,
        "source": {"type": "raw_file", "files": [str(file)], "repeat": ENDLESS, "preload": preload},
        "conditions": {
            "cabling": {"type": "pixel_cabling", "file": str(bench.data / "cablingMap.bin")}
        },
        "modules": {"unpack": {"type": "pixel_unpack", "raw": "source.raw", "cabling": "cabling"}},
        "outputs": {"out": output},
    }
    if "clusters" in output["products"]:
        cluster = {"type": "pixel_cluster", "digis": "unpack.digis", "gains": "gains"}
        job["modules"]["cluster"] = cluster
        job["conditions"]["gains"] = {"type": "pixel_gains", "file": str(bench.data / "gain.bin")}
    return job


def discard(products: dict[str, str], to_host: bool = False) -> Job:
    return {"type": "discard", "products": products, "to_host": to_host}


def preloaded(bench: Bench, output: Job, **options: object) -> Job:
    return pixel(bench, bench.data / "raw.bin", True, output, options)


def with_histogram(bench: Bench, job: Job, weighted: bool) -> Job:
    adc = {"type": "test_adc", "digis": "unpack.digis", "weighted": weighted}
    plugins = [str(bench.build / "lib/libweft_testmodules.so")]
    return {**job, "plugins": plugins, "modules": {**job["modules"], "adc": adc}}


def streamed(bench: Bench, file: Path, **options: object) -> Job:
    return pixel(bench, file, False, discard(DIGIS), options)


def to_file(bench: Bench, compression: str, frd: Path | None = None, **options: object) -> Job:
    """The main job. With no FRD file, its input is preloaded."""
    file = str(bench.output)
    output = {"type": "hdf5", "file": file, "compression": compression, "products": DIGIS}
    return pixel(bench, frd or bench.data / "raw.bin", not frd, output, options)


def clusters_from(bench: Bench, digis: Path, **options: object) -> Job:
    return {
        "options": options,
        "source": {"type": "hdf5", "files": [str(digis)], "repeat": ENDLESS},
        "conditions": {"gains": {"type": "pixel_gains", "file": str(bench.data / "gain.bin")}},
        "modules": {
            "cluster": {"type": "pixel_cluster", "digis": "source.digis", "gains": "gains"}
        },
        "outputs": {"out": discard({"clusters": "cluster.clusters"})},
    }


def one_pass(bench: Bench) -> Job:
    job = to_file(bench, "none", backend="cpu")
    job["source"]["repeat"] = 1
    return job


def empty_events(prescaled: bool) -> Job:
    job: Job = {
        "options": {"backend": "cpu", "threads": 1},
        "source": {"type": "empty", "events": 10**15},
        "outputs": {"out": discard({})},
    }
    if prescaled:
        job["modules"] = {"tenth": {"type": "prescale", "every": 10}}
        job["outputs"]["out"] = {**discard({"tenth": "tenth"}), "require": "tenth"}
    return job


def tiny_kernels(bench: Bench, **options: object) -> Job:
    steps = {f"step{n}": {"type": "test_step", "input": f"step{n - 1}.values"} for n in (2, 3, 4)}
    return {
        "options": options,
        "plugins": [str(bench.build / "lib/libweft_testmodules.so")],
        "source": {"type": "empty", "events": 10**15},
        "modules": {"step1": {"type": "test_step"}, **steps},
        "outputs": {"out": discard({"values": "step4.values"}, to_host=True)},
    }
