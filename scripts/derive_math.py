#!/usr/bin/env python3
"""Derives the constants and polynomials of <weft/math.h>. It needs mpmath and clang-format:

    scripts/derive_math.py | clang-format > backends/include/weft/math/coefficients.h

Each polynomial is a weighted least-squares fit at Chebyshev nodes, which is close to the minimax
one, of the lowest degree that adds at most TOLERANCE to its function's error.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mpmath import mp

mp.prec = 320
NODES = 120
TOLERANCE = 0.2  # relative, in units of 2^-precision; an ulp is 1 to 2 of those

Real = Any  # mpmath has no type hints
Function = Callable[[Real], Real]


@dataclass(frozen=True)
class Format:
    c_type: str
    name: str
    suffix: str
    precision: int
    exponent_bits: int
    angle_bits: int  # angles below 2^angle_bits are reduced without the long table of 2/pi

    def literal(self, value: Real) -> str:
        mantissa, exponent = float(rounded(value, self.precision)).hex().split("p")
        return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}{self.suffix}"


FORMATS = [Format("float", "f32", "f", 24, 8, 12), Format("double", "f64", "", 53, 11, 20)]


def rounded(value: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +value


@dataclass(frozen=True)
class Fit:
    """A polynomial for `target` on [low, high]. Its error times `weight` is what must be small."""

    name: str
    meaning: str
    low: Real
    high: Real
    target: Function
    weight: Function
    tolerance: float = 0.0  # absolute; by default TOLERANCE applies


def fits(form: Format) -> Iterator[Fit]:
    def of_root(function: Function) -> Function:
        return lambda z: function(mp.sqrt(z))

    def odd(name: str, function: Function, high: Real) -> Fit:
        target = of_root(lambda x: (function(x) - x) / x**3)
        weight = of_root(lambda x: x**3 / function(x))
        return Fit(name, f"{name}(x) = x + x^3 P(x^2)", 0, high**2, target, weight)

    # The margins are for the rounding of the quotient that chooses the interval.
    r, angle = mp.ln2 / 2 * 1.001, mp.pi / 4 * 1.002
    s = (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1) * 1.001
    yield Fit(
        "exp",
        "exp(x) = 1 + x + x^2 P(x)",
        -r,
        r,
        lambda x: (mp.expm1(x) - x) / x**2,
        lambda x: x**2 / abs(mp.expm1(x)),
    )
    yield odd("sinh", mp.sinh, r)
    yield Fit(
        "cosh",
        "cosh(x) = 1 + x^2 P(x^2)",
        0,
        r**2,
        of_root(lambda x: (mp.cosh(x) - 1) / x**2),
        lambda z: 2 * z,  # sinh() subtracts from it
    )
    yield odd("tanh", mp.tanh, mp.mpf(0.75))
    yield Fit(
        "log",
        "log((1 + x) / (1 - x)) = 2x + x^3 P(x^2)",
        0,
        s**2,
        of_root(lambda x: (2 * mp.atanh(x) - 2 * x) / x**3),
        lambda z: z / 2,
    )
    yield Fit(
        "long_log",
        "log((1 + x) / (1 - x)) = 2x + 2/3 x^3 + x^5 P(x^2)",
        0,
        s**2,
        of_root(lambda x: (2 * mp.atanh(x) - 2 * x - 2 * x**3 / 3) / x**5),
        lambda z: z**2 / 2 * underflow(form),  # pow() magnifies the error by this much
    )
    yield odd("sin", mp.sin, angle)
    yield Fit(
        "cos",
        "cos(x) = 1 - x^2 / 2 + x^4 P(x^2)",
        0,
        angle**2,
        of_root(lambda x: (mp.cos(x) - 1 + x**2 / 2) / x**4),
        of_root(lambda x: x**4 / mp.cos(x)),
    )
    yield odd("asin", mp.asin, mp.mpf(0.5))
    yield odd("atan", mp.atan, mp.mpf(0.5))
    yield Fit("cbrt", "cbrt(x) = P(x), roughly", 1, 8, mp.cbrt, lambda x: 1 / mp.cbrt(x), 0.01)
    yield Fit(
        "erf",
        "erf(x) = x + x P(x^2)",
        0,
        1,
        of_root(lambda x: mp.erf(x) / x - 1),
        of_root(lambda x: x / mp.erf(x)),
    )
    yield Fit(
        "erfc",
        "erf(1 + x) = 1 - exp(P(x))",
        0,
        erf_limit(form) - 1,
        lambda x: mp.log(mp.erfc(1 + x)),
        lambda x: mp.erfc(1 + x),
    )


def underflow(form: Format) -> Real:
    """exp() is zero below minus this, and sinh() is infinite above it."""
    return mp.ceil((2 ** (form.exponent_bits - 1) + form.precision) * mp.ln2)


def erf_limit(form: Format) -> Real:
    """erf() rounds to 1 from here on."""
    return mp.ceil(mp.erfinv(1 - mp.ldexp(1, -form.precision - 2)) * 8) / 8


def solve(fit: Fit, form: Format) -> tuple[list[Real], Real]:
    """The coefficients, lowest first, and the largest weighted error."""
    middle, radius = mp.mpf(fit.high + fit.low) / 2, mp.mpf(fit.high - fit.low) / 2
    nodes = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
    weights = [fit.weight(x) for x in nodes]
    wanted = [w * fit.target(x) for w, x in zip(weights, nodes, strict=True)]

    # Gram-Schmidt from the highest power down, so that the lowest coefficient is settled first and
    # the higher ones make up for its rounding.
    def attempt(terms: int) -> tuple[list[Real], Real]:
        powers = [[w * x**k for w, x in zip(weights, nodes, strict=True)] for k in range(terms)]
        normals: list[list[Real]] = []
        for column in reversed(powers):
            for normal in normals:
                column = minus(column, mp.fdot(column, normal), normal)
            length = mp.norm(column)
            normals.append([c / length for c in column])
        rest, coefficients = wanted, []
        for column, normal in zip(powers, reversed(normals), strict=True):
            c = rounded(mp.fdot(rest, normal) / mp.fdot(column, normal), form.precision)
            coefficients.append(c)
            rest = minus(rest, c, column)
        return coefficients, max(map(abs, rest))

    for terms in range(2, 30):
        coefficients, error = attempt(terms)
        if error <= (fit.tolerance or mp.ldexp(TOLERANCE, -form.precision)):
            return coefficients, error
    raise ArithmeticError(f"no polynomial is good enough for {fit.name} in {form.c_type}")


def minus(vector: list[Real], factor: Real, other: list[Real]) -> list[Real]:
    return [v - factor * o for v, o in zip(vector, other, strict=True)]


def estrin(terms: list[str]) -> str:
    """Estrin's scheme, whose chain of dependent operations is shorter than Horner's."""
    if len(terms) == 1:
        return terms[0]
    half = 1 << (len(terms) - 1).bit_length() - 1
    power = "x" if half == 1 else f"x{half}"
    return f"({estrin(terms[:half])} + {power} * {estrin(terms[half:])})"


def polynomial(fit: Fit, form: Format) -> Iterator[str]:
    coefficients, error = solve(fit, form)
    first, *others = map(form.literal, coefficients)
    interval = f"[{float(fit.low):.3g}, {float(fit.high):.3g}]"
    yield f"\n/* {fit.meaning}. P is fitted on {interval}, to 2^{float(mp.log(error, 2)):.1f}. */"
    yield f"WEFT_MATH_ {form.c_type} weft_{fit.name}_polynomial_{form.name}_({form.c_type} x) {{"
    squares = [f"x{n} = x{n // 2} * x{n // 2}" for n in (2, 4, 8, 16) if n < len(others)]
    if squares:
        yield f"  const {form.c_type} {', '.join(squares).replace('x1 * x1', 'x * x')};"
    yield f"  return {first} + x * {estrin(others)};"  # the largest term is rounded only once
    yield "}"


def constants(form: Format) -> Iterator[tuple[str, Real]]:
    def split(name: str, value: Real, bits: int) -> Iterator[tuple[str, Real]]:
        """The high part has so few bits that its products are exact."""
        yield f"{name}_HI", rounded(value, bits)
        yield f"{name}_LO", value - rounded(value, bits)

    p = form.precision
    yield from [("LN2", mp.ln2), ("LOG2_E", 1 / mp.ln2), ("TWO_OVER_PI", 2 / mp.pi)]
    yield from [("SQRT_HALF", mp.sqrt(0.5)), ("EXP_LIMIT", underflow(form))]
    yield from [("ERF_LIMIT", erf_limit(form)), ("LARGE_ANGLE", mp.ldexp(1, form.angle_bits))]
    yield from split("LN2", mp.ln2, p - form.exponent_bits)
    yield from split("LOG10_2", mp.log10(2), p - form.exponent_bits)
    yield from split("LOG2_E", 1 / mp.ln2, p // 2)
    yield from split("LOG10_E", 1 / mp.ln10, p // 2)
    yield from split("TWO_THIRDS", mp.mpf(2) / 3, p)
    yield from split("QUARTER_PI", mp.pi / 4, p - 2)

    # Parts 1 and 2 end at 2^-p, so that subtracting their multiples from an angle is exact.
    leading = rounded(mp.pi / 2, p + 1)
    first = rounded(leading, p - form.angle_bits)
    third = rounded(mp.pi / 2 - leading, p - form.angle_bits)
    for i, part in enumerate([first, leading - first, third, mp.pi / 2 - leading - third], 1):
        yield f"HALF_PI_{i}", part


def words(value: Real, count: int) -> str:
    """The first 64-bit words of a fraction."""
    bits = int(mp.ldexp(value, 64 * count))
    return ", ".join(f"0x{bits >> 64 * i & 2**64 - 1:016x}u" for i in reversed(range(count)))


def header() -> Iterator[str]:
    yield "/* Part of <weft/math.h>. Written by scripts/derive_math.py: do not edit. */"
    yield "#ifndef WEFT_MATH_COEFFICIENTS_H\n#define WEFT_MATH_COEFFICIENTS_H\n"
    yield "/* Binary fractions. That of 2/pi follows a word of zeros. */"
    with mp.workprec(1400):
        yield f"#define WEFT_QUARTER_PI_WORD_ {words(mp.pi / 4, 1)}"
        yield f"#define WEFT_TWO_OVER_PI_WORDS_ {words(mp.ldexp(2 / mp.pi, -64), 20)}"
    for form in FORMATS:
        yield ""
        for name, value in constants(form):
            yield f"#define WEFT_{name}_{form.name.upper()}_ ({form.literal(value)})"
        for fit in fits(form):
            yield from polynomial(fit, form)
    yield "\n#endif"


if __name__ == "__main__":
    print("\n".join(header()))
