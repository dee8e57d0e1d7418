"""`weft check` says what is wrong, where, and what to write."""

import re

import pytest

# The expression, with § before the place that is marked; and words of the message.
MISTAKES = [
    ("A.§ptt[0] > 30", "no column 'ptt'; did you mean 'pt'?"),
    ("len(§a) > 1", "did you mean 'A'?"),
    ("§pt > 30", "write A.pt, or give the module `from: A`"),
    ("A.pt §> 30", "Write any(...) or all(...)"),
    ("§A", "write len(...) > 0"),
    ("E.x > 1 §& E.n < 2", "write (a > 1) & (b < 2)"),
    ("E.x §^ 2 > 4", "write x ** 2"),
    ("E.n §= 2", "write == to compare"),
    ("E.n > 0 §? 1 : 0", "write A if CONDITION else B"),
    ("A_pt.§size() > 2", "write len(A_pt)"),
    ("TMath§::Abs(E.x) < 2", "plain names"),
    ("§Sum(A_pt > 40) > 1", "did you mean 'sum'?"),
    ("§InvariantMass(A_pt, A_eta, A_phi, A_mass) > 60", "(a + b).mass"),
    ("E.x > §30.f", "leave out the letters"),
    ("ak.§num(A) > 1", "write len(...)"),
    ("np.§abs(E.x) < 1", "write abs(...)"),
    ("any(A.pt[:§, 0] > 1)", "Jet.pt[:, 0] is Jet.pt[0]"),
    ("sum(A.pt, axis=§1) > 9", "An expression sees one event"),
    ("A[§'pt'][0] > 1", "a column is written with a dot"),
    ("any(A.§pt > B.pt)", "'A' and 'B' do not have the same rows"),
    ("any(A.pt §> 9 and A.ok)", "(a) & (b)"),
    ("any(9 §< A.pt < 20)", "write (a < x) & (x < b)"),
    ("max(§A).pt > 1", "A[argmax(A.pt)]"),
    ("max(A, key=§lambda a: a.pt)", "write a generator"),
    ("(A[0] + A[1]).§M > 60", "a four-vector has no 'M'"),
    ("any(a.pt > b.pt for §a, b in A)", "write combinations(TABLE, 2)"),
    ("any(§pt > 9 for a in A)", "did you mean 'a.pt'?"),
    ("len(§combinations(A, 2)) > 1", "goes only in a loop"),
    ("any(A.pt[A.ok] §+ B.pt[B.n > 0])", "do not have the same rows"),
    ("any(§gauss(A.pt, 1) > 9)", "gauss draws one number"),
    ("len(§E) > 0", "one row per event"),
    ("(E.x > 1§", "expected ')'"),
    ("E.x > 1§; 2", "no statements"),
    ("§9223372036854775808 > 1", "does not fit"),
]


def refusal(runner, modules):
    runner.write(modules)
    return runner.weft("check", "job.yaml", status=2).stderr.replace("weft: ", "")


@pytest.mark.parametrize(("marked", "words"), MISTAKES)
def test_a_mistake_is_marked(runner, marked, words):
    text = marked.replace("§", "")
    message = refusal(runner, {"c": {"type": "cut", "where": text}})
    lines = (runner.folder / "job.yaml").read_text().splitlines()
    line = next(n for n, written in enumerate(lines, 1) if '"where"' in written)
    assert words in message
    assert f"at job.yaml:{line}:\n    {text}\n    {' ' * marked.index('§')}^" in message


@pytest.mark.parametrize(
    ("module", "words"),
    [
        ("{type: cut, where: max(E.x, 1) > 2}", "YAML ends this at the comma after 'max(E.x'"),
        ("{type: define, columns: {m: max(E.x, 1)}}", "YAML ends"),
        ("{type: select, for: a, b in combinations(A, 2)}", "YAML ends this at the comma"),
        ("{type: cut, where: A.pt[0] > 2}", "in quotes"),
        ("\n    type: cut\n    where: !E.n", "begins with !"),
        ("\n    type: cut\n    where: !(E.n > 1) && nA", "begins with !"),
        ("\n    type: cut\n    where: [A[0].pt]", "begins with ["),
        ("{type: select, from: A, where: A.pt > 30}", "a column's name alone"),
        ("{type: select, from: A, columns: {pt: pt * 2, p: px}}", "from the old 'pt'"),
        ("{type: select, where: pt > 1}", "it needs `from`"),
        ("{type: select, from: A, for: a in A}", "not both"),
        ("{type: select, from: A.pt}", "expected a table"),
        ("{type: select, from: A, columns: {y: pt}, where: y > 1}", "only the later ones"),
        ("{type: define, columns: {p: sum(A)}}", "name a property"),
        ("{type: define, columns: [E.x]}", "takes a map"),
        ("{type: define, columns: {y: m.y}}", "no name 'm'"),
        ("{type: concat, tables: [A, B.pt]}", "expected a table"),
        ("{type: histogram, x: E.x}", "needs one of `bins"),
        ("{type: histogram, x: E.x, bins: [0, 1, 2, 5]}", "write `edges`"),
        ("{type: histogram, x: E.x, bins: [10, 5, 1]}", "must rise"),
        ("{type: histogram, x: E.x, bins: [10, 0, E.x]}", "a fixed number"),
        ("{type: histogram, x: E.x, where: A.ok, bins: [1, 0, 1]}", "reduce it with any"),
        ("{type: histogram, axes: [{x: E.x, bin: [1, 0, 1]}]}", "did you mean 'bins'?"),
    ],
)
def test_a_mistake_in_a_module_is_named(runner, module, words):
    outputs = "outputs: {out: {type: hdf5, file: out.h5}}"
    text = f"source: {runner.source}\nmodules:\n  m: {module}\n{outputs}\n"
    (runner.folder / "job.yaml").write_text(text)
    message = runner.weft("check", "job.yaml", status=2).stderr
    places = re.findall(r"job\.yaml:\d+: ", message)
    assert words in message and 0 < len(places) == len(set(places))


def test_modules_that_need_each_other_are_refused(runner):
    modules = {"a": {"type": "cut", "where": "b"}, "b": {"type": "cut", "where": "a"}}
    assert "a cycle" in refusal(runner, modules)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 + " * 100_000 + "1", "limit of 4000 bytes"),
        ("(" * 1900 + "1" + ")" * 1900, "deeper than the limit of 100"),
        ("-" * 3900 + "1", "deeper than the limit of 100"),
        ("1+" * 1900 + "1", "deeper than the limit of 100"),
        ("A" + "[0]" * 1000, "deeper than the limit of 100"),
        ("any(1 " + "for a in A " * 40 + ")", "deeper than the limit of 32"),
        ("any(1 " + "for a in permutations(A, 8) " * 90 + ")", "deeper than the limit of 32"),
    ],
    ids=range(7),
)
def test_what_is_too_long_or_deep_is_refused(runner, text, words):
    assert words in refusal(runner, {"c": {"type": "cut", "where": text}})
