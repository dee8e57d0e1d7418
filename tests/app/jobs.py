"""Small jobs for the tests of the commands. JSON is YAML too."""

import json

ODD = 'a "b" \\N é &amp; <c>'


def write_job(folder, label="a", module=None, **sections):
    """Writes job.yaml: 100 events through one module, into a discard."""
    job = {
        "plugins": ["weft_testmodules"],
        "options": {"backend": "sim", "batch": 10},
        "source": {"type": "empty", "events": 100},
        "modules": {label: module or {"type": "test_step"}},
        "outputs": {"out": {"type": "discard", "to_host": True, "products": [label]}},
    }
    (folder / "job.yaml").write_text(json.dumps(job | sections, ensure_ascii=False), "utf-8")


def read_json(path):
    return json.loads(path.read_text("utf-8"))
