"""What an expression means: Python's `eval`, with NumPy's float64 and integers of 64 bits."""

import ast
import functools
import itertools
import math
import operator

import numpy as np

RAISED = (ArithmeticError, IndexError, ValueError)


def plain(value):
    """Each result goes through here."""
    if isinstance(value, list):
        return Array(map(plain, value))
    if isinstance(value, np.ndarray | np.generic) and not isinstance(value, np.float64):
        return plain(value.tolist())
    if type(value) is int and not -(2**63) <= value < 2**63:
        raise OverflowError
    return np.float64(value) if isinstance(value, float) else value


def each(function):
    """The function, for each element of those arguments that are arrays."""

    def apply(*arguments):
        lengths = {len(a) for a in arguments if isinstance(a, Array)}
        if not lengths:
            return plain(function(*arguments))
        if len(lengths) > 1:
            raise ValueError
        columns = [a if isinstance(a, Array) else itertools.repeat(a) for a in arguments]
        return Array(plain(function(*some)) for some in zip(*columns, strict=False))

    return apply


class Array(list):
    def __getattr__(self, name):
        return Array(getattr(row, name) for row in self)

    def __getitem__(self, index):
        if isinstance(index, Mask):
            each(lambda *_: 0)(self, index)
            return Array(itertools.compress(self, index))
        return each(super().__getitem__)(index)


class Mask(Array):
    """An empty array would not show that it is of bools."""


def masking(function):
    def apply(a, b):
        return Mask(each(function)(a, b))

    return apply


for name in ["lt", "le", "gt", "ge", "eq", "ne"]:
    setattr(Array, f"__{name}__", masking(getattr(operator, name)))
Array.__array_ufunc__ = None


class Vector:
    def __init__(self, px, py, pz, energy):
        self.px, self.py, self.pz, self.energy = px, py, pz, energy
        self.pt, self.phi = np.hypot(px, py), np.arctan2(py, px)
        self.eta = np.arcsinh(pz / self.pt)
        self.mass = np.sqrt(max(energy**2 - self.pt**2 - pz**2, 0.0))

    def __add__(self, other):
        return Vector(*(getattr(self, p) + getattr(other, p) for p in ["px", "py", "pz", "energy"]))


class Row:
    def __init__(self, **columns):
        vars(self).update(columns)

    px = property(lambda self: self.pt * np.cos(self.phi))
    py = property(lambda self: self.pt * np.sin(self.phi))
    pz = property(lambda self: self.pt * np.sinh(self.eta))
    energy = property(lambda self: np.hypot(self.pt * np.cosh(self.eta), self.mass))
    __add__ = Vector.__add__


def delta_phi(a, b):
    return math.remainder(getattr(a, "phi", a) - getattr(b, "phi", b), 2 * math.pi)


def total(items):
    return plain(functools.reduce(operator.add, items, 0))


def mean(items):
    items = list(map(np.float64, items))
    return np.float64(total(items)) / len(items)


def cast(bits, signed):
    def convert(number):
        if not 0 <= int(number) + (2 ** (bits - 1) if signed else 0) < 2**bits:
            raise OverflowError
        return int(number)

    return each(convert)


def of_floats(function):
    return each(lambda *numbers: function(*map(np.float64, numbers)))


OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: np.float64(a) / np.float64(b),
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
}
SAME_IN_NUMPY = "sqrt fabs floor ceil trunc fmod copysign fmin fmax isnan isinf isfinite"
NAMES = {
    **{kind.__name__: each(function) for kind, function in OPERATORS.items()},
    **{name: of_floats(getattr(np, name)) for name in SAME_IN_NUMPY.split()},
    **{f"{u}int{bits}": cast(bits, not u) for u in ["", "u"] for bits in [8, 16, 32]},
    **{function.__name__: each(function) for function in [abs, int, round, float, bool]},
    "float32": of_floats(np.float32),
    "plain": plain,
    "sum": total,
    "mean": mean,
    "argmin": lambda items: np.argmin(np.array(list(items))),
    "argmax": lambda items: np.argmax(np.array(list(items))),
    "searchsorted": lambda edges, x: np.searchsorted(np.array(edges, float), float(x)),
    "combinations": itertools.combinations,
    "permutations": itertools.permutations,
    "delta_phi": delta_phi,
    "delta_r": lambda a, b: math.hypot(a.eta - b.eta, delta_phi(a, b)),
}


class Checked(ast.NodeTransformer):
    """Only arithmetic is replaced. Precedence, scopes and the order of evaluation are Python's."""

    def visit(self, node):
        node = self.generic_visit(node)
        if isinstance(node, ast.BinOp):
            return self.call(type(node.op).__name__, node.left, node.right)
        if isinstance(node, ast.UnaryOp) and type(node.op) in OPERATORS:
            return self.call(type(node.op).__name__, node.operand)
        if isinstance(node, ast.Compare):
            return self.call("truth", node)
        if isinstance(node, ast.Constant | ast.Call | ast.ListComp):
            return self.call("plain", node)
        return node

    @staticmethod
    def call(name, *arguments):
        return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


NAMES["truth"] = lambda result: result if isinstance(result, Mask) else bool(result)


@functools.cache
def compiled(text):
    tree = Checked().visit(ast.parse(text, mode="eval"))
    return compile(ast.fix_missing_locations(tree), "expression", "eval")


def evaluate(text, names):
    with np.errstate(all="ignore"):
        return eval(compiled(text), {**NAMES, **names})


def turns(module, names):
    """The names in each turn of a module's loops that its `where` keeps."""
    if "from" in module:
        found = [{**vars(row), "row_": row} for row in names[module["from"]]]
    elif "for" in module:
        tree = ast.parse(f"(0 for {module['for']})", mode="eval").body
        targets = [n for clause in tree.generators for n in ast.walk(clause.target)]
        pairs = ", ".join(f"'{n.id}': {n.id}" for n in targets if isinstance(n, ast.Name))
        found = evaluate(f"[{{{pairs}}} for {module['for']}]", names)
    else:
        found = [{}]
    return [turn for turn in found if evaluate(module.get("where", "True"), names | turn)]


def with_columns(module, names):
    columns = {}
    for name, text in module.get("columns", {}).items():
        columns[name] = evaluate(text, names | columns)
    return columns


def select(module, names):
    kept = turns(module, names)
    if "order_by" in module:
        keys = [evaluate(module["order_by"], names | turn) for turn in kept]
        order = sorted(range(len(kept)), key=lambda i: (math.isnan(keys[i]), keys[i]))
        kept = [kept[i] for i in order]
    return Array(
        Row(**vars(turn.get("row_", Row())) | with_columns(module, names | turn))
        for turn in kept[: module.get("limit")]
    )


def concat(module, names):
    tables = enumerate(module["tables"])
    return Array(Row(**vars(row) | {"origin": n}) for n, name in tables for row in names[name])


def fills(module, names):
    values = [evaluate(module["x"], names | turn) for turn in turns(module, names)]
    return [x for value in values for x in (value if isinstance(value, Array) else [value])]


def run_modules(modules, event):
    """Each label's result for one event, or None if the event fails."""
    types = {
        "select": select,
        "define": lambda module, names: Row(**with_columns(module, names)),
        "cut": lambda module, names: bool(evaluate(module["where"], names)),
        "concat": concat,
        "histogram": fills,
    }
    names = dict(event)
    try:
        for label, module in modules.items():
            passed = names.get(module.get("require"), True)
            names[label] = types[module["type"]](module, names) if passed else Array()
    except RAISED:
        return None
    return names
