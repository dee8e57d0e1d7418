"""A module that ends the process."""

import os
import resource
import signal

import pytest
from jobs import write_job

SANITIZER = os.environ["WEFT_TEST_SANITIZE"]
PLACE = "in module 'culprit?[2J', events 1:1:31 to 1:1:40"


@pytest.fixture
def crash(weft, tmp_path):
    def run(how, status):
        write_job(tmp_path)
        culprit = f"{{type: test_fault, input: a, how: {how}, events: 37}}"
        flags = ["--set", f"modules.culprit\x1b[2J={culprit}"]
        flags += ["--set", 'outputs.out.products=["culprit\\e[2J"]']
        return weft("run", "job.yaml", *flags, status=status, preexec_fn=limit).stderr

    return run


def limit():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, 8 << 20))


@pytest.mark.parametrize(("how", "finding"), [("segfault", "SEGV"), ("overflow", "stack-overflow")])
def test_a_fault_names_the_module_and_events(crash, how, finding):
    status = 1 if "address" in SANITIZER else 66 if "thread" in SANITIZER else -signal.SIGSEGV
    said = crash(how, status)
    assert f"weft: a segmentation fault {PLACE}\n" in said
    assert (f"Sanitizer: {finding}" in said) == (status > 0)


def test_an_abort_names_them(crash):
    assert f"weft: an abort {PLACE}\n" in crash("abort", -signal.SIGABRT)


def test_an_exit_is_no_success(crash):
    assert f"weft: a call of exit() {PLACE}\n" in crash("exit", 1)
