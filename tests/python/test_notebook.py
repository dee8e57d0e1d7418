"""The notebook among the examples runs, and finds the Z."""

import shutil
from pathlib import Path

import nbclient
import nbformat

NOTEBOOK = Path(__file__).parents[2] / "examples/python/z_peak.ipynb"


def test_it_goes_from_a_root_file_to_a_peak():
    shutil.copy(NOTEBOOK.with_name("make_root_file.py"), ".")
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("print(peak)"))
    nbclient.NotebookClient(notebook, timeout=200).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = {kind: data for each in outputs[::-1] for kind, data in each.get("data", {}).items()}
    assert "<progress" in shown["text/html"]
    assert "dimuons" in shown["image/svg+xml"]
    assert "image/png" in shown
    assert 90 < float(outputs[-1].text) < 92.5
