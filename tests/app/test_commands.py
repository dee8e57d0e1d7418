"""The command line itself, and the commands that only look: check, graph, describe and devices."""

import json
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest
from jobs import ODD, write_job


def test_every_command_has_help_with_an_example(weft):
    commands = re.findall(r"^  (\w+) ", weft("--help").stdout, re.MULTILINE)
    assert {"run", "check", "graph", "describe", "devices"} <= set(commands)
    for command in commands:
        text = weft(command, "--help").stdout
        assert text.startswith(f"Usage: weft {command}")
        assert f"Example:\n  weft {command}" in text
    assert re.fullmatch(r"weft \d+\.\d+\.\d+\n", weft("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Usage"),
        ("chekc", "did you mean 'check'?"),
        ("run", "run needs CONFIG"),
        ("run job.yaml more", "unexpected argument 'more'"),
        ("run job.yaml --thraeds=2", "did you mean '--threads'?"),
        ("run job.yaml --report", "--report needs a value"),
        ("run job.yaml --report --force", "--report needs a value"),
        ("run job.yaml --force=no", "takes no value"),
        ("run job.yaml --force --resume", "give one"),
        ("run job.yaml --set threads", "not KEY=VALUE"),
        ("run job.yaml --threads many", "'many' is not a number"),
        ("run job.yaml --log-level loud", "'loud' is not one of"),
        ("run job.yaml --tolerance 0.1", "needs --validate"),
        ("run job.yaml --validate cpu --tolerance -1", "not a number from 0"),
        ("run job.yaml --validate gpu", "gpu"),
        ("run job.yaml --shard 3/3", "count from 0"),
        ("run job.yaml --shard 3", "expected I/N"),
        ("check job.yaml --set source.type=emty", "did you mean 'empty'?"),
        ("graph absent.yaml", "absent.yaml"),
        ("describe count_fitler", "did you mean 'count_filter'?"),
        ("describe --plugin absent", "plugin 'absent'"),
        ("devices --require gpu", "'gpu' is not one of"),
    ],
)
def test_bad_usage_is_status_2(weft, tmp_path, arguments, message):
    write_job(tmp_path)
    result = weft(*arguments.split(), status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_output_that_cannot_be_written_fails(build):
    with open("/dev/full", "w") as full:
        command = [build / "bin/weft", "describe"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, check=False)
    assert result.returncode == 1
    assert b"cannot write" in result.stderr


def test_check_shows_modules_copies_and_what_is_not_run(weft, tmp_path):
    modules = {
        "first": {"type": "test_step"},
        "host": {"type": "test_host_step", "input": "first", "other": "first"},
        "a": {"type": "test_step", "input": "host"},
        "idle": {"type": "test_step"},
    }
    write_job(tmp_path, modules=modules)
    outline = json.loads(weft("check", "job.yaml", "--json").stdout)
    assert [(m["label"], m["backend"]) for m in outline["modules"][1:4]] == [
        ("first", "sim"),
        ("host", "cpu"),
        ("a", "sim"),
    ]
    assert [(c["product"], c["to"]) for c in outline["copies"]] == [
        ("first.values", "cpu"),
        ("host.values", "sim"),
        ("a.values", "cpu"),
    ]
    assert outline["unused"] == ["idle"]
    assert "host.values  cpu -> sim" in weft("check", "job.yaml").stdout
    assert "Copies:\n  none" in weft("check", "job.yaml", "--backend", "cpu").stdout
    assert os.listdir(tmp_path) == ["job.yaml"]


def test_a_label_stays_text_in_json_and_graphviz(weft, tmp_path):
    write_job(tmp_path, ODD)
    assert json.loads(weft("check", "job.yaml", "--json").stdout)["modules"][1]["label"] == ODD
    graph = weft("graph", "job.yaml").stdout
    svg = subprocess.run(["dot", "-Tsvg"], input=graph.encode(), capture_output=True, check=True)
    texts = [e.text.strip() for e in ElementTree.fromstring(svg.stdout).findall(".//{*}text")]
    assert ODD in texts
    assert "copy to cpu" in texts


def test_describe_lists_types_and_their_fields(weft):
    assert "test_step" not in weft("describe").stdout
    listed = json.loads(weft("describe", "--plugin", "weft_testmodules", "--json").stdout)
    assert {"test_step", "raw_file", "timing"} <= {type["name"] for type in listed}

    both = json.loads(weft("describe", "hdf5", "--json").stdout)
    assert {type["kind"] for type in both} == {"source", "output"}

    (described,) = json.loads(weft("describe", "count_filter", "--json").stdout)
    assert described["kind"] == "filter"
    assert [(p["name"], p["default"]) for p in described["parameters"]] == [
        ("min", "0"),
        ("max", None),
    ]
    assert described["inputs"][0]["required"]
    assert described["outputs"][0]["columns"][0]["name"] == "pass"
    assert "min: u32, default 0" in weft("describe", "count_filter").stdout


def test_describe_shows_a_histograms_axes_and_not_its_table(weft):
    command = ["describe", "test_adc", "--plugin", "weft_testmodules"]
    text = weft(*command).stdout
    assert "counts: histogram\n" in text and "weights: weighted histogram\n" in text
    assert text.count("ADC              100 bins from 0 to 256\n") == 2
    assert "word" not in text and "weft_" not in text
    (described,) = json.loads(weft(*command, "--json").stdout)
    axis = {"label": "ADC", "unit": None, "bins": 100, "low": 0, "high": 256}
    assert [field["axes"] for field in described["accumulators"]] == [[axis], [axis]]


def test_devices_says_why_a_backend_is_not_usable(weft):
    no_gpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    backends = json.loads(weft("devices", "--json", env=no_gpu).stdout)
    assert backends["cpu"]["devices"][0]["total_memory"] > 0
    assert not backends["cuda"]["usable"]
    result = weft("devices", "--require", "cuda", status=1, env=no_gpu)
    assert backends["cuda"]["reason"] in result.stderr
    assert weft("devices", "--require", "cpu").stdout.startswith("cpu:0")
