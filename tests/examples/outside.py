"""Builds and runs the examples outside the checkout, as their users do."""

import os
import shutil
from pathlib import Path

import h5py
import numpy as np
from installed import SANITIZE, install, run

ROOT = Path(__file__).parents[2]


class Project:
    """A copy of an example. `program` is the `weft` that goes with it."""

    def __init__(self, name, parent, program):
        self.folder = shutil.copytree(ROOT / "examples" / name, parent / name)
        self.program = program

    def build(self, *options):
        flags = " ".join(["-Wall", "-Wextra", "-Werror", *SANITIZE])
        self.run("cmake", "-B", "build", f"-DCMAKE_C_FLAGS={flags}", *options)
        self.run("cmake", "--build", "build", "--parallel", len(os.sched_getaffinity(0)))

    def run(self, *command, **options):
        return run(*command, cwd=self.folder, **options)

    def weft(self, *arguments, **options):
        return self.run(self.program, *arguments, **options)


def build_against_installed(name, build, folder):
    prefix = install(build, folder)
    project = Project(name, folder, prefix / "bin/weft")
    project.build(f"-DCMAKE_PREFIX_PATH={prefix}")
    return project


def split(values, ends):
    return np.split(values, ends)[:-1]


def by_event(path, column):
    """A column such as "digis/adc", as an array for each event."""
    with h5py.File(path) as file:
        group = file["events"][column]
        return split(group["flattened_data"][:], group["cumulative_length"][:])


def read(path, dataset):
    with h5py.File(path) as file:
        return file[dataset][:]
