"""The reference event gives the same digis from each of the three formats."""

import json

import pytest


@pytest.mark.parametrize("preload", [False, True])
@pytest.mark.parametrize(("other", "events"), [("events/first5.raw", 5), ("dump.bin", 1)])
def test_formats_agree(weft, tmp_path, reference, backend, other, events, preload):
    cabling = {"type": "pixel_cabling", "file": str(reference / "events/cablingMap.bin")}
    products = {"digis": "unpack.digis", "errors": "unpack.errors"}
    for name, path in {"a.h5": "events/raw.bin", "b.h5": other}.items():
        job = {
            "options": {"backend": backend, "max_events": events, "batch": 2},
            "source": {"type": "raw_file", "files": [str(reference / path)], "preload": preload},
            "conditions": {"cabling": cabling},
            "modules": {
                "unpack": {"type": "pixel_unpack", "raw": "source.raw", "cabling": "cabling"}
            },
            "outputs": {"out": {"type": "hdf5", "file": name, "products": products}},
        }
        (tmp_path / "job.yaml").write_text(json.dumps(job))
        weft("run", "job.yaml")
    weft("compare", "a.h5", "b.h5")
