"""Jobs on a disk that goes wrong."""

import signal
from functools import partial
from typing import NamedTuple

import h5py
from jobs import PAGE, assert_holds, sample, upto


class Write(NamedTuple):
    offset: int
    size: int
    value: int

    def boundaries(self):
        return (self.offset + self.size - 1) // PAGE - self.offset // PAGE if self.size else 0


class Trial:
    """Runs a job on a disk that goes wrong at one write, and checks what is left."""

    def __init__(self, job, weft, without="none"):
        self.holds = partial(assert_holds, without=without)
        self.job, self.weft, self.log = job, weft, job.folder / "writes"
        self.failed, self.fell_back = [5, 77], 0
        job.modules["fault"]["events"] = self.failed
        job.out["commit_seconds"] = 1000  # so that each run makes the same writes

    def run(self, *arguments, status=0, **fault):
        self.log.write_text("")
        said = self.job.run(*arguments, status=status, env=self.job.bad_disk(log=self.log, **fault))
        writes = [Write(*map(int, line.split())) for line in self.log.read_text().splitlines()]
        return said, writes if status else writes[:-1]  # the last syncs the folder of a whole file

    def rehearse(self):
        writes = self.run()[1]
        with h5py.File(self.job.folder / "out.h5") as file:
            self.counter = file["committed"].id.get_offset()
        self.good = upto(self.job.source["events"], self.failed)
        self.clear()
        return writes

    def clear(self):
        self.job.put_outputs({})

    def check_recovery(self, writes, torn=False):
        """All that the job had committed is there, unless recovery says otherwise."""
        promised = max([w.value for w in writes if w.offset == self.counter], default=0)
        if not (self.job.folder / "out.h5.part").exists():
            assert promised == 0
            return
        said = self.weft("recover", "out.h5.part", "saved.h5").stderr
        with h5py.File(self.job.folder / "saved.h5") as file:
            read = int(file["commits/read"][:].max(initial=0))
        kept = upto(read, self.failed)
        self.holds(self.job.folder / "saved.h5", kept, [n for n in self.failed if n <= read])
        if "earlier commit" in said:
            assert torn, said
            self.fell_back += 1
        else:
            assert len(kept) >= promised

    def finish(self):
        self.job.run("--resume", "--set", "outputs.out.chunk_rows=500")
        self.holds(self.job.folder / "out.h5", self.good, self.failed)
        self.clear()

    def kill_at(self, at, pages=0):
        fault = {"fault": "tear", "pages": pages} if pages else {"fault": "kill"}
        writes = self.run(status=-signal.SIGKILL, at=at, **fault)[1]
        assert "out.h5" not in self.job.files()
        self.check_recovery(writes, torn=pages > 0)
        self.finish()

    def fill_the_disk(self):
        writes = self.rehearse()
        pages, last_new = set(), 0
        for at, write in enumerate(writes):
            if write.size and write.offset // PAGE not in pages:
                pages.add(write.offset // PAGE)
                last_new = at
        cases = sample(range(last_new + 1), 9)
        for at in cases:
            said, writes = self.run(status=1, fault="full", at=at)
            assert "cannot write out.h5.part: No space left on device" in said
            assert "out.h5" not in self.job.files()
            self.check_recovery(writes[:at])
            self.finish()
        print(f"{len(cases)} full disks")


def tears(writes):
    return [(at, 1 + n) for at, write in enumerate(writes) for n in range(write.boundaries())]
