import json

import h5py
import numpy as np
import pytest
from analyses import EXAMPLES, Triggers, assert_table, settings


@pytest.fixture(scope="module")
def triggers(backend, tmp_path_factory):
    return Triggers(tmp_path_factory.mktemp("data"), per_file=160)


@pytest.fixture
def run(weft, backend, triggers, tmp_path):
    (tmp_path / "data").symlink_to(triggers.folder)
    job = ("run", EXAMPLES / "digitiser/waveforms.yaml", "--backend", backend)
    return lambda *arguments, **options: weft(*job, *arguments, **options)


def assert_waveforms(path, triggers, kept, written=slice(None)):
    own = kept[triggers.event]
    columns = {"channel": triggers.channel[own], "samples": triggers.waveforms[own]}
    assert_table(path, "waveforms", (triggers.rows * kept)[written], **columns)


@pytest.mark.parametrize(("batch", "every"), [(1, 100), (7, 3), (64, 1), (256, 100)])
def test_amplitudes_and_waveforms_equal_numpy(run, triggers, tmp_path, batch, every):
    run("--batch", batch, *settings(f"modules.sample.every={every}"))
    path = tmp_path / "waveforms.h5"
    peaks = triggers.waveforms.max(axis=1)
    assert_table(path, "amplitudes", triggers.rows, channel=triggers.channel, amplitude=peaks)
    assert_waveforms(path, triggers, triggers.number % every == 0)
    with h5py.File(path) as file:
        np.testing.assert_array_equal(file["events/event"], triggers.number)
        np.testing.assert_array_equal(file["events/times/timestamp"], triggers.timestamp)


def test_not_kept_differs_from_empty(run, triggers, tmp_path):
    run(*settings("modules.sample.every=4"))
    with h5py.File(tmp_path / "waveforms.h5") as file:
        kept = file["events/kept/pass"][:] != 0
        no_rows = np.diff(file["events/waveforms/channel/cumulative_length"], prepend=0) == 0
    np.testing.assert_array_equal(kept, triggers.number % 4 == 0)
    np.testing.assert_array_equal(no_rows[kept], triggers.rows[kept] == 0)
    assert no_rows[kept].any() and no_rows[~kept].all() and triggers.rows[~kept].any()


BUSY = "modules.busy={type: count_filter, table: subtract.amplitudes, min: 14}"


@pytest.mark.parametrize("how", ["product", "device filter", "output", "module"])
def test_only_the_waveforms_kept_leave_the_device(run, triggers, backend, tmp_path, how):
    whole = "outputs.out.products.waveforms=subtract.waveforms"
    changes = {
        "product": [],
        "device filter": [BUSY, "outputs.out.products.waveforms.require=[busy]"],
        "output": [whole, "outputs.out.require=[sample]"],
        "module": [whole, "modules.subtract.require=[sample]"],
    }[how]
    run("--batch", 64, "--report", "report.json", *settings(*changes))
    kept = triggers.rows >= 14 if how == "device filter" else triggers.number % 100 == 0
    written = kept if how == "output" else slice(None)
    assert_waveforms(tmp_path / "waveforms.h5", triggers, kept, written)
    needed = 0 if backend == "cpu" else triggers.waveforms[kept[triggers.event]].nbytes
    moved = json.loads((tmp_path / "report.json").read_text())["bytes_to_host"]
    assert needed <= moved <= 2 * needed + 0.01 * triggers.waveforms.nbytes


def test_two_outputs_each_get_their_own_waveforms(run, triggers, tmp_path):
    other = "{type: hdf5, file: rest.h5, veto: [sample], products: {waveforms: subtract.waveforms}}"
    run(*settings(f"outputs.other={other}"))
    kept = triggers.number % 100 == 0
    assert_waveforms(tmp_path / "waveforms.h5", triggers, kept)
    assert_waveforms(tmp_path / "rest.h5", triggers, ~kept, ~kept)


def test_compare_finds_one_changed_sample(run, weft, triggers, tmp_path):
    run("--batch", 5, *settings("outputs.out.file=other.h5"))
    run()
    weft("compare", "waveforms.h5", "other.h5")
    with h5py.File(tmp_path / "other.h5", "r+") as file:
        samples = file["events/waveforms/samples/flattened_data/flattened_data"]
        samples[1234] = np.nextafter(samples[1234], np.float32(np.inf))
    result = weft("compare", "waveforms.h5", "other.h5", status=1)
    first = triggers.number[(triggers.number % 100 == 0) & (triggers.rows > 0)][0]
    for word in ("waveforms", "samples", f":{first}", "row 1"):
        assert word in result.stdout + result.stderr


def test_merged_shards_equal_one_job(run, weft):
    run()
    for shard in range(3):
        run("--shard", f"{shard}/3")
    weft("merge", "merged.h5", *(f"waveforms.{shard}-of-3.h5" for shard in range(3)))
    weft("compare", "waveforms.h5", "merged.h5")


@pytest.mark.parametrize(
    ("part", "words"),
    [
        (slice(0), "it is not a digitiser's file"),
        (slice(1, None), "it is not a digitiser's file"),
        (slice(-1), "it breaks off after 159 whole triggers"),
    ],
)
def test_a_damaged_file_is_named(run, triggers, tmp_path, part, words):
    (tmp_path / "bad.dig").write_bytes((triggers.folder / "triggers-0002.dig").read_bytes()[part])
    result = run(*settings("source.files=[data/triggers-0001.dig, bad.dig]"), status=1)
    assert f"bad.dig: {words}" in result.stderr


def test_legends_waveforms_are_read_as_they_are(weft, backend, reference, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/raw.lh5").symlink_to(reference / "foreign/legend_raw.lh5")
    job = ("run", EXAMPLES / "digitiser/legend.yaml", "--backend", backend, "--batch", 3)

    def write_constants(channels):
        with h5py.File(tmp_path / "data/constants.h5", "w") as file:
            file["constants/baseline"] = 15000 + np.arange(channels)
            file["constants/gain"] = np.full(channels, 0.5)

    write_constants(99)
    assert "a channel is not below 99" in weft(*job, status=1).stderr
    write_constants(256)
    weft(*job, "--force")
    with h5py.File(tmp_path / "data/raw.lh5") as file:
        raw = file["ch1084803/raw"]
        channel, highest = raw["channel"][:], raw["waveform/values"][:].max(axis=1)
    amplitude = ((highest.astype("f4") - (15000 + channel)) * 0.5).astype("f4")
    rows = np.ones(len(channel))
    assert_table(
        tmp_path / "amplitudes.h5",
        "amplitudes",
        rows,
        channel=channel.astype("u1"),
        amplitude=amplitude,
    )
