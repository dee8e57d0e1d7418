"""Configurations as people save them, and as they get them wrong."""

import json
import re

import pytest

JOB = """\
plugins: [weft_testmodules]
source:
  type: empty
  events: 10
modules:
  a: {type: test_step, times: 2}
  busy: {type: count_filter, table: a.values, min: 1}
outputs:
  out:
    type: discard
    to_host: true
    require: [busy]
    products: {values: a.values}
"""


def changed(old, new):
    assert old in JOB
    return JOB.replace(old, new)


def refusal(weft, tmp_path, text, *arguments):
    (tmp_path / "job.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    result = weft("run", "job.yaml", *arguments, status=2)
    assert result.stdout == ""
    return result.stderr


SAVED = {
    "crlf": JOB.replace("\n", "\r\n").encode(),
    "byte order mark": JOB.encode("utf-8-sig"),
    "utf-16": JOB.encode("utf-16"),
    "comments": ("# é\n" + JOB.replace("\n", "  # why\n\n")).encode(),
    "markers": f"%YAML 1.1\n---\n{JOB}...\n".encode(),
    "no last newline": JOB.rstrip().encode(),
    "True": changed("true", "True").encode(),
    "yes": changed("true", "yes").encode(),
    "empty sections": (JOB + "conditions:\nservices: []\noptions: {}\n").encode(),
    "short forms": changed("[busy]", "busy").replace("{values: a.values}", "[a.values]").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_gives_the_same_job(weft, tmp_path, form):
    def job(name, data):
        (tmp_path / name).write_bytes(data)
        return json.loads(weft("check", name, "--backend", "sim", "--json").stdout)

    clean = job("clean.yaml", JOB.encode())
    assert {"product": "a.values", "from": "sim", "to": "cpu"} in clean["copies"]
    assert job("mon détecteur.yaml", SAVED[form]) == clean


GAINS = "conditions:\n  c:\n" + 2 * "    - {type: test_conditions, runs: [%d, %d]}\n"

MISTAKES = {
    "section": (changed("modules:", "moduels:"), 5, "did you mean 'modules'?"),
    "key": (changed("events:", "evnets:"), 4, "unknown key 'evnets'; did you mean 'events'?"),
    "far key": (changed("events:", "quantity:"), 4, "'quantity'; the keys here are events, "),
    "option": (JOB + "options: {thread: 2}\n", 14, "did you mean 'threads'?"),
    "type": (changed("test_step", "test_stpe"), 6, "did you mean 'test_step'?"),
    "no type": (changed("type: test_step, ", ""), 6, "'type' is missing"),
    "wrong section": (changed("test_step", "discard"), 6, "belongs under 'outputs'"),
    "missing key": (changed("  events: 10\n", ""), 2, "'events' is missing"),
    "repeated key": (JOB + "    to_host: false\n", 14, "given twice, first at job.yaml:11"),
    "repeated label": (changed("  out:", "  a:"), 9, "already used under 'modules'"),
    "dotted label": (changed("  out:", "  o.ut:"), 9, "hold a dot"),
    "text for number": (changed("10", "ten"), 4, "'ten' is not a number"),
    "list for number": (changed("10", "[10]"), 4, "found a list"),
    "no value": (changed(" 10", ""), 4, "found nothing"),
    "no filter": (changed(" [busy]", ""), 12, "expected a filter, found nothing"),
    "no veto": (changed("a.values}", "{product: a, veto: }}"), 13, "expected a filter"),
    "range": (JOB + "options: {threads: 0}\n", 14, "the least is 1"),
    "choice": (JOB + "options: {backend: cdua}\n", 14, "did you mean 'cuda'?"),
    "events": (JOB + "options: {events: '1:1:9-3'}\n", 14, "'1:1:9-3' is not RUN:LUMI:EVENT"),
    "output set": (changed("times:", "values:"), 6, "takes no value"),
    "file": ("source: {type: raw_file, files: [é b.raw]}", 1, "cannot read 'é b.raw': No such"),
    "pattern": ("source: {type: raw_file, files: '*.raw'}", 1, "no file matches '*.raw'"),
    "plugin": (changed("weft_testmodules", "absent"), 1, "plugin 'absent'"),
    "product": (changed("table: a.values", "table: a.vaules"), 7, "values'?"),
    "cycle": (changed("times: 2", "require: busy"), "[67]", "cycle"),
    "runs overlap": (JOB + GAINS % (1, 5, 5, 9), 17, "overlap those at job.yaml:16, from run 5"),
    "runs reversed": (JOB + GAINS % (5, 1, 6, 9), 16, "is after the last"),
    "fence": ("```yaml\n" + JOB + "```\n", 1, "Markdown"),
    "trace": ("services: {t: {type: trace, file: no/t.json}}\n" + JOB, 1, "no/t.json: its folder"),
    "tab": (changed("  events", "\tevents"), 4, "has a tab"),
    "no-break space": (changed("type: empty", "type:\u00a0empty"), 4, "a no-break space"),
    "indentation": (changed("  events", "   events"), 4, "not allowed"),
    "bracket": (changed("[busy]", "[busy"), 13, "began on line 12"),
    "second document": (JOB + "---\nsource: {}\n", 14, "second document"),
    "latin-1": ((JOB + "# détecteur\n").encode("latin-1"), 14, "not UTF-8"),
    "alias": (changed("10", "*ten"), 4, "no finished anchor"),
    "own alias": ("x-a: &a [*a]", 1, "no finished anchor"),
    "tag": (changed("10", "!include n.yaml"), 4, "'!include'"),
    "not a map": ("just text", 1, "a map of sections"),
}


@pytest.mark.parametrize("kind", MISTAKES)
def test_a_mistake_gets_its_line_and_cause(weft, tmp_path, kind):
    text, line, cause = MISTAKES[kind]
    message = refusal(weft, tmp_path, text)
    assert re.search(f"job.yaml:{line}: .*{re.escape(cause)}", message), message


def test_all_mistakes_come_at_once(weft, tmp_path):
    text = changed("10", "ten").replace("times", "tiems").replace("true", "perhaps")
    lines = refusal(weft, tmp_path, text, "--set", "modules.busy.min=-1").splitlines()
    places = [line.split(": ")[1] for line in lines]
    assert places == ["job.yaml:4", "job.yaml:6", "--set modules.busy.min", "job.yaml:11"]


def test_a_missing_or_empty_configuration_is_named(weft, tmp_path):
    assert "absent.yaml: cannot open" in weft("run", "absent.yaml", status=2).stderr
    assert "Is a directory" in weft("run", ".", status=2).stderr
    assert "job.yaml: 'source' is missing" in refusal(weft, tmp_path, "")


LAUGHS = "x-0: &a0 [x]\n" + "".join(
    f"x-{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]\n" for i in range(20)
)

BEYOND = {
    "8 MiB for a configuration": "#" * (9 << 20),
    "250000 keys and values": LAUGHS,
    "8 MiB, counting": f"x-a: &a {'x' * 100_000}\nx-b: [{'*a, ' * 100}]",
    "limit of 32": "x-a: " + "[" * 100_000,
    "4096 keys": "".join(f"k{i}: 1\n" for i in range(5000)),
    "1000 anchors": "x-a: [" + "".join(f"&a{i} 1, " for i in range(1001)) + "]",
}


@pytest.mark.parametrize("limit", BEYOND)
def test_a_configuration_beyond_a_limit_is_refused(weft, tmp_path, limit):
    assert limit in refusal(weft, tmp_path, BEYOND[limit])


def test_a_mistake_inside_an_override_has_its_key_once(weft, tmp_path):
    message = refusal(weft, tmp_path, JOB, "--set", "options={events: ['1:1:1', x]}")
    assert message.startswith("weft: --set options.events.1: 'x' is not RUN")


def test_an_override_of_an_anchor_is_refused(weft, tmp_path):
    text = "x-a: &a {times: 2}\n" + changed("times: 2", "<<: *a")
    assert "would change nothing" in refusal(weft, tmp_path, text, "--set", "x-a.times=3")
