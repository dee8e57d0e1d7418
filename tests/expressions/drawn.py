"""Seeded expressions and modules that are well typed."""

import random
from dataclasses import dataclass

MOMENTUM = dict.fromkeys(["pt", "eta", "phi", "mass"], "float")
SOURCE = {
    "A": {**MOMENTUM, "x": "float", "n": "int", "big": "int", "ok": "bool"}
    | {"wave": "floats", "trio": "ints"},
    "B": {**MOMENTUM, "x": "float", "n": "int"},
}
NUMBERS = ["bool", "int", "float"]


@dataclass(frozen=True)
class Rows:
    """The kind of a row of that table."""

    table: str


class Job:
    """A scope is a list of pairs: a text that is valid there, and its kind."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.tables = dict(SOURCE)
        self.globals = [("E.x", "float"), ("E.n", "int"), ("event", "int")]
        self.modules, self.cuts, self.variables = {}, [], 0
        for number in range(self.pick(1, 2, 3)):
            add = self.pick(self.select, self.select, self.define, self.cut, self.concat, self.fill)
            self.modules[f"m{number}"] = add(f"m{number}")

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, share):
        return self.random.random() < share

    def known(self, scope, kind):
        """Loop variables are the likeliest."""
        found = [text for text, its in scope if its == kind]
        return self.pick(*found[-6:] * 3, *found) if found else None

    def columns_of(self, text, table):
        found = [(text, Rows(table))] if text else []
        for name, kind in self.tables[table].items():
            path = f"{text}.{name}" if text else name
            found += self.columns_of(path, kind.table) if isinstance(kind, Rows) else [(path, kind)]
        return found

    def variable(self):
        self.variables += 1
        return f"v{self.variables}"

    def rows(self, table, scope, depth):
        if depth <= 0 or self.chance(0.7):
            return table
        if self.chance(0.5):
            return f"{table}[{self.mask(table, scope, depth - 1)}]"
        return table + self.slice(scope, depth - 1)

    def slice(self, scope, depth):
        first, end = (self.pick("", "1", "-2", self.int(scope, depth)) for _ in range(2))
        return f"[{first}:{end}]"

    def mask(self, table, scope, depth):
        elements = self.elements(table, self.pick("int", "float"), scope, depth)
        return f"{elements} {self.relation()} {self.number(scope, depth - 1)}"

    def elements(self, table, kind, scope, depth):
        """An array with a value for each row."""
        column = self.known(self.columns_of(table, table), kind)
        if column is None:
            name = self.variable()
            return (
                f"[{self.of(kind, scope + self.columns_of(name, table), 0)} for {name} in {table}]"
            )
        if depth <= 0 or self.chance(0.5):
            return column
        other = self.pick(self.of(kind, scope, depth - 1), self.elements(table, kind, scope, 0))
        return self.pick(f"({column} {self.pick(*'+-*%')} {other})", f"abs({column})")

    def array(self, kind, scope, depth):
        table, form = self.pick(*self.tables), self.random.randrange(9)
        if form < 2 and (stored := self.known(scope, kind + "s")):
            return stored
        if form < 5 or depth <= 0:
            return self.elements(table, kind, scope, depth)
        if form == 5:
            return (
                f"{self.elements(table, kind, scope, depth)}[{self.mask(table, scope, depth - 1)}]"
            )
        if form == 6:
            return self.array(kind, scope, depth - 1) + self.slice(scope, depth - 1)
        if form == 7 and self.chance(0.3):
            return f"{self.array(kind, scope, depth - 1)}[{self.array('int', scope, 0)} % 2]"
        return f"[{self.generator(kind, scope, depth)}]"

    def clauses(self, scope, depth):
        texts = []
        for _ in range(self.pick(1, 1, 1, 2)):
            table, form, name = self.pick(*self.tables), self.random.randrange(10), self.variable()
            if form < 5:
                over, added = self.rows(table, scope, depth), self.columns_of(name, table)
            elif form < 7 and self.variables < 7:
                names = [name] + [self.variable() for _ in range(self.pick(1, 1, 2))]
                way = self.pick("combinations", "combinations", "permutations")
                over = f"{way}({self.rows(table, scope, depth)}, {len(names)})"
                added = [pair for each in names for pair in self.columns_of(each, table)]
                name = ", ".join(names)
            elif form < 9:
                kind = self.pick("int", "float")
                over, added = self.array(kind, scope, depth - 1), [(name, kind)]
            else:
                count = f"{self.int(scope, depth - 1)} % 4"
                over = self.pick(f"range({count})", f"range(5, {count}, -2)", "(3, 1, 2)")
                added = [(name, "int")]
            scope = scope + added
            test = f" if {self.bool(scope, depth - 1)}" if self.chance(0.35) else ""
            texts.append(f"{name} in {over}{test}")
        return " for ".join(texts), scope

    def generator(self, kind, scope, depth):
        clauses, inner = self.clauses(scope, depth - 1)
        return f"{self.of(kind, inner, depth - 1)} for {clauses}"

    def sequence(self, kind, scope, depth):
        if self.chance(0.4) and kind != "bool":
            return self.array(kind, scope, depth - 1)
        return f"({self.generator(kind, scope, depth)})"

    def relation(self):
        return self.pick("<", "<=", ">", ">=", "==", "!=", "<", ">")

    def of(self, kind, scope, depth):
        return getattr(self, kind)(scope, depth)

    def number(self, scope, depth):
        return self.of(self.pick("int", "float"), scope, depth)

    def shared_form(self, kind, scope, depth):
        """What integers and floats both have."""
        a, b = self.of(kind, scope, depth - 1), self.of(kind, scope, depth - 2)
        form, table = self.random.randrange(8), self.pick(*self.tables)
        if form == 0:
            return f"({a} if {self.bool(scope, depth - 1)} else {b})"
        if form == 1:
            return self.pick(f"({a} or {b})", f"({a} and {b})", f"min({a}, {b})", f"max({a}, {b})")
        if form == 2:
            default = self.pick(f", default={b}", f", default={b}", "")
            return f"{self.pick('min', 'max')}({self.sequence(kind, scope, depth)}{default})"
        if form == 3:  # Python's sum of no floats is an integer
            return f"{kind}(sum({self.sequence(kind, scope, depth)}))"
        if form in (4, 5):
            index = self.pick("0", "-1", "1", f"({self.int(scope, depth - 1)} % 3 - 1)")
            array, rows = self.array(kind, scope, depth - 1), self.rows(table, scope, depth - 1)
            column = self.known(self.columns_of("", table), kind)
            array, tail = (rows, f".{column}") if column and form == 4 else (array, "")
            item = f"{array}[{index}]{tail}"
            return f"({item} if len({array}) > 1 else {b})" if self.chance(0.8) else item
        return self.pick(
            f"({a} {self.pick(*'+-*')} {b})", f"({a} - {b} * 2)", f"(-{a})", f"abs({a})"
        )

    def int(self, scope, depth):
        if depth <= 0:
            return (
                self.known(scope, "int") if self.chance(0.75) else self.pick("0", "1", "2", "(-3)")
            )
        if self.chance(0.5):
            return self.shared_form("int", scope, depth)
        a, b, x = self.int(scope, depth - 1), self.int(scope, 0), self.float(scope, depth - 1)
        return self.pick(
            lambda: f"({a} {self.pick('//', '%')} {self.pick(b, f'({b} or 1)', '3', '-2')})",
            lambda: f"({a} {self.pick(*'&|^')} {b})",
            lambda: self.pick(f"({a} << {b} % 5)", f"({a} >> {b} % 70)", f"(~{a})", f"({a} ** 3)"),
            lambda: f"{self.pick('int', 'round', 'int8', 'uint16', 'int32')}({self.pick(a, x)})",
            lambda: f"len({self.array(self.pick('int', 'float'), scope, depth - 1)})",
            lambda: f"len({self.rows(self.pick(*self.tables), scope, depth)})",
            lambda: f"sum({self.mask(self.pick(*self.tables), scope, depth - 1)})",
            lambda: f"arg{self.pick('min', 'max')}({self.sequence('float', scope, depth)})",
            lambda: f"({self.bool(scope, depth - 1)} + {a})",
            lambda: f"searchsorted((-1, 0.5, 2, 30), {x})",
        )()

    def momentum(self, scope):
        """Rounded, since its functions may differ from NumPy's in the last bit."""
        rows = [text for text, kind in scope if kind in (Rows("A"), Rows("B"))]
        if not rows:
            return None
        a, b, c = (self.pick(*rows) for _ in range(3))
        exact = [f"({a} + {b}).mass", f"({a} + {b} + {c}).pt", f"{a}.pz", f"delta_r({a}, {b})"]
        return f"floor({self.pick(*exact)} * 8 + 0.5)"

    def float(self, scope, depth):
        if self.chance(0.1) and (momentum := self.momentum(scope)):
            return momentum
        if depth <= 0:
            return (
                self.known(scope, "float") if self.chance(0.75) else self.pick("0.0", "1.5", "3e1")
            )
        if self.chance(0.55):
            return self.shared_form("float", scope, depth)
        x, y = self.float(scope, depth - 1), self.number(scope, depth - 2)
        return self.pick(
            lambda: f"({x} {self.pick('/', '//', '%', '+', '*')} {y})",
            lambda: f"({self.int(scope, depth - 1)} / {y})",
            lambda: f"{self.pick('sqrt', 'floor', 'ceil', 'trunc', 'float32', 'float')}({x})",
            lambda: f"fmod({x}, {y})",
            lambda: f"mean({self.sequence(self.pick('int', 'float'), scope, depth)})",
        )()

    def bool(self, scope, depth):
        a, b = self.number(scope, depth - 1), self.number(scope, depth - 2)
        if depth <= 0 or self.chance(0.3):
            return (
                self.chance(0.2) and self.known(scope, "bool")
            ) or f"({a} {self.relation()} {b})"
        p, q = self.bool(scope, depth - 1), self.bool(scope, depth - 2)
        row = Rows(self.pick(*self.tables))
        return self.pick(
            lambda: self.pick(f"({p} and {q})", f"({p} or not {q})", f"({p} ^ {q})"),
            lambda: f"({a} {self.relation()} {b} {self.relation()} {self.number(scope, 1)})",
            lambda: f"({a} {self.pick('in', 'not in')} (0, 1, {b} * 1))",
            lambda: f"({self.int(scope, 0)} in {self.array('int', scope, depth - 1)})",
            lambda: f"{self.pick('any', 'all')}({self.generator('bool', scope, depth)})",
            lambda: f"{self.pick('any', 'all')}({self.mask(row.table, scope, depth - 1)})",
            lambda: f"{self.pick('isnan', 'isinf', 'bool')}({a})",
            lambda: f"({self.known(scope, row) or a} != {self.known(scope, row) or b})",
        )()

    def depth(self):
        return self.pick(1, 2, 2, 3)

    def columns(self, scope):
        texts, kinds = {}, {}
        for _ in range(self.pick(1, 2, 3)):
            name, kind = self.variable(), self.pick(*NUMBERS, *NUMBERS, "ints", "floats", "row")
            links = [(text, its) for text, its in scope if isinstance(its, Rows)]
            if kind == "row" and links:
                text, kind = self.pick(*links)
            elif kind in NUMBERS:
                text = self.of(kind, scope, self.depth())
            else:
                kind = kind if kind != "row" else "ints"
                text = self.array(kind[:-1], scope, self.depth())
            texts[name], kinds[name] = text, kind
            scope = scope + (
                self.columns_of(name, kind.table) if isinstance(kind, Rows) else [(name, kind)]
            )
        return texts, kinds

    def with_loops(self, module):
        scope, kept = self.globals, {}
        if self.chance(0.4):
            module["from"] = self.pick(*self.tables)
            scope, kept = scope + self.columns_of("", module["from"]), self.tables[module["from"]]
        else:
            module["for"], scope = self.clauses(scope, self.depth() - 1)
        if self.chance(0.6):
            module["where"] = self.bool(scope, self.depth() - 1)
        if self.cuts and self.chance(0.5):
            module["require"] = self.pick(*self.cuts)
        return scope, kept

    def select(self, label):
        module = {"type": "select"}
        scope, kept = self.with_loops(module)
        if self.chance(0.5):
            module["order_by"] = self.number(scope, self.depth() - 1)
        if self.chance(0.5):
            module["limit"] = self.pick(1, 1, 2, 3)
        module["columns"], kinds = self.columns(scope)
        self.tables[label] = kept | kinds
        return module

    def define(self, label):
        columns, kinds = self.columns(self.globals)
        self.globals = self.globals + [(f"{label}.{name}", kind) for name, kind in kinds.items()]
        return {"type": "define", "columns": columns}

    def cut(self, label):
        module = {"type": "cut", "where": self.bool(self.globals, self.depth())}
        self.globals = [*self.globals, (label, "bool")]
        self.cuts.append(label)
        return module

    def concat(self, label):
        tables = [self.pick(*SOURCE) for _ in range(self.pick(1, 2, 3))]
        self.tables[label] = SOURCE["B" if "B" in tables else "A"] | {"origin": "int"}
        return {"type": "concat", "tables": tables}

    def fill(self, _):
        module = {"type": "histogram", "bins": [16, -8, 8]}
        scope = self.with_loops(module)[0] if self.chance(0.7) else self.globals
        many = self.array("float", scope, self.depth())
        return module | {"x": many if self.chance(0.3) else self.number(scope, self.depth())}
