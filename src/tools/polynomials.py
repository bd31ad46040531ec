#!/usr/bin/env python3
"""Derives the math library's constants and polynomials. It needs mpmath; the build does not run it.

    python3 src/tools/polynomials.py > include/barracuda/device/math/coefficients.h

A polynomial is the weighted least-squares fit at Chebyshev points, which is close to the minimax one, with the fewest
terms that meet its error. Coefficients are rounded one at a time from the lowest power, and the rest make up for it.
"""
import functools
import textwrap
from dataclasses import dataclass
from typing import Callable, Optional

import mpmath as mp

mp.mp.prec = 200
Function = Callable[[mp.mpf], mp.mpf]
BITS = {"float": 24, "double": 53}
POINTS = 96


@dataclass
class Fit:
    """An error of e in `exact` is one of e * `weight` relative to the result that it is part of."""

    name: str
    meaning: str
    low: float
    high: float
    exact: Function
    weight: Function
    ulps: float = 0.1
    only: Optional[str] = None


def erfcx(x: mp.mpf) -> mp.mpf:
    return mp.exp(x * x) * mp.erfc(x)


def erfc_inverse(w: mp.mpf) -> mp.mpf:
    """The y for which erfc(y) = exp(-w)."""
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) + w, mp.sqrt(w))


def erfinv_ratio(w: mp.mpf) -> mp.mpf:
    x = mp.sqrt(-mp.expm1(-w))
    return mp.erfinv(x) / x


def odd_tail(function: Function) -> Function:
    """The P for which function(x) = x + x^3 P(x^2)."""
    return lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z


def erfcx_scaled(q: mp.mpf) -> mp.mpf:
    x = 3 * (1 + q) / (1 - q)
    return (1 + 2 * x) * erfcx(x) - 1


def stirling(z: mp.mpf) -> mp.mpf:
    x = 1 / mp.sqrt(z)
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


@functools.cache
def bessel_zero(order: int, index: int) -> mp.mpf:
    """The square of that zero of J, counted from 1."""
    return mp.besseljzero(order, index) ** 2


def bessel_rest(order: int) -> Function:
    """J(x) / x^order, less its first three zeros, of x^2 - 32."""
    return lambda t: (mp.besselj(order, mp.sqrt(t + 32)) / mp.sqrt(t + 32) ** order
                      / mp.fprod(bessel_zero(order, index) - t - 32 for index in (1, 2, 3)))


def hankel(order: int, z: mp.mpf) -> mp.mpc:
    """P + i Q / sqrt(z), where J + i Y = sqrt(2 / pi x) (P + i Q) exp(i (x - order pi / 2 - pi / 4)) and z = 1 / x^2."""
    x = 1 / mp.sqrt(z)
    value = mp.hankel1(order, x) * mp.sqrt(mp.pi * x / 2) * mp.expj((2 * order + 1) * mp.pi / 4 - x)
    return mp.mpc(value.real, value.imag * x)


def bessel_fits(order: int) -> list[Fit]:
    rest = bessel_rest(order)
    return [Fit(f"j{order}", f"J{order}(r) / r^{order} over its first three zeros' factors, of r^2 - 32", -32, 32, rest,
                lambda t: 1 / rest(t), 1, "float"),
            Fit(f"even{order}", f"Hankel's P of order {order}, of 1 / a^2", 0, 1 / 64,
                lambda z: hankel(order, z).real, lambda z: 1, 0.5, "float"),
            Fit(f"odd{order}", f"a times Hankel's Q of order {order}, of 1 / a^2", 0, 1 / 64,
                lambda z: hankel(order, z).imag, mp.sqrt, 0.5, "float")]


FITS = [
    Fit("exp", "(exp(x) - 1 - x) / x^2", -0.35, 0.35, lambda x: (mp.expm1(x) - x) / x**2, abs, 0.2),
    Fit("log1p", "(log1p(x) - x) / x^2", -0.293, 0.415, lambda x: (mp.log1p(x) - x) / x**2, abs, 0.2, "float"),
    Fit("log", "(2 atanh(s) - 2 s) / s^3, of s^2", 0, 0.0295, lambda z: 2 * odd_tail(mp.atanh)(z), lambda z: z / 2,
        only="double"),
    Fit("precise_log", "(2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, of s^2", 0, 0.0295,
        lambda z: 2 * (odd_tail(mp.atanh)(z) - mp.mpf(1) / 3) / z, lambda z: z * z / 2, 0.0004),
    Fit("sin", "(sin(r) - r) / r^3, of r^2", 0, 0.63, odd_tail(mp.sin), lambda z: z, 0.15),
    Fit("cos", "(cos(r) - 1) / r^2, of r^2", 0, 0.63, lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, lambda z: z),
    Fit("asin", "(asin(r) - r) / r^3, of r^2", 0, 0.25, odd_tail(mp.asin), lambda z: z, 0.15),
    Fit("atan", "(atan(r) - r) / r^3, of r^2", 0, 1, odd_tail(mp.atan), lambda z: z, 0.35),
    Fit("tanh", "(tanh(r) - r) / r^3, of r^2", 0, 0.391, odd_tail(mp.tanh), lambda z: z, 0.2, "float"),
    Fit("erf", "erf(r) / r - 1, of r^2", 0, 1, lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1, lambda z: 1, 0.3),
    Fit("log2_erfc", "log2(erfc(x + 1))", 0, 3, lambda x: mp.log(mp.erfc(x + 1), 2), lambda x: mp.erfc(x + 1), 0.3,
        "float"),
    Fit("log_erfc", "log(erfc(x + 1))", 0, 5, lambda x: mp.log(mp.erfc(x + 1)), lambda x: mp.erfc(x + 1), 0.3, "double"),
    Fit("erfcx", "(1 + 2 a) erfcx(a) - 1, of (a - 3) / (a + 3)", -1, 1, erfcx_scaled, lambda q: 1, 0.4),
    Fit("erfinv", "(erfinv(r) / r - sqrt(pi) / 2) / w, of w - 2.5, where w = -log(1 - r^2)", -2.5, 2.5,
        lambda t: (erfinv_ratio(t + 2.5) - mp.sqrt(mp.pi) / 2) / (t + 2.5),
        lambda t: (t + 2.5) / erfinv_ratio(t + 2.5), 0.4),
    Fit("erfcinv", "erfcinv(exp(-w)) - sqrt(w), of log(w) - 3", -1.3, 3.62,
        lambda t: erfc_inverse(mp.exp(t + 3)) - mp.exp((t + 3) / 2), lambda t: mp.exp(-(t + 3) / 2), 0.3),
    Fit("lgamma", "(lgamma(2 + x) / x - 1 + gamma) / x", -0.5, 0.5,
        lambda x: (mp.loggamma(2 + x) / x - 1 + mp.euler) / x, lambda x: 2 * abs(x), 0.3),
    Fit("stirling", "a (lgamma(a) - (a - 1/2) log(a) + a - log(2 pi) / 2), of 1 / a^2", 0, 1 / 24**2, stirling, mp.sqrt),
    *bessel_fits(0), *bessel_fits(1),
]

CONSTANTS = {
    "LN2": mp.log(2), "LN10": mp.log(10), "LOG2_E": 1 / mp.log(2), "LOG10_E": 1 / mp.log(10),
    "LOG2_10": mp.log(10, 2), "LOG10_2": mp.log10(2), "PI": mp.pi, "HALF_PI": mp.pi / 2, "TWO_OVER_PI": 2 / mp.pi,
    "TWO_THIRDS": mp.mpf(2) / 3, "HALF_ROOT_PI": mp.sqrt(mp.pi) / 2, "EULER": mp.euler, "ONE_LESS_EULER": 1 - mp.euler,
    "HALF_LOG_TWO_PI": mp.log(2 * mp.pi) / 2,
    **{f"J{order}_ZERO_{index}_SQUARED": bessel_zero(order, index) for order in (0, 1) for index in (1, 2, 3)},
}


def rounded(value: mp.mpf, bits: int) -> mp.mpf:
    with mp.workprec(bits):
        return +value


def literal(value: mp.mpf, kind: str) -> str:
    digits, exponent = float(value).hex().split("p")
    return digits.rstrip("0").rstrip(".") + "p" + exponent + ("f" if kind == "float" else "")


def solve(rows: list[tuple[mp.mpf, mp.mpf, mp.mpf]], count: int, bits: int) -> list[mp.mpf]:
    """Elimination from the highest power down leaves the lowest to be found, and rounded, first."""
    moments = [mp.fsum(w * w * x**k for x, _, w in rows) for k in range(2 * count)]
    system = [moments[i:i + count] + [mp.fsum(w * w * y * x**i for x, y, w in rows)] for i in range(count)]
    for pivot in reversed(range(count)):
        for i in range(pivot):
            factor = system[i][pivot] / system[pivot][pivot]
            system[i] = [a - factor * b for a, b in zip(system[i], system[pivot])]
    found: list[mp.mpf] = []
    for i, row in enumerate(system):
        found.append(rounded((row[count] - mp.fdot(row[:i], found)) / row[i], bits))
    return found


def coefficients(fit: Fit) -> dict[str, list[mp.mpf]]:
    points = [fit.low + (fit.high - fit.low) * (1 + mp.cospi((i + 0.5) / mp.mpf(POINTS))) / 2 for i in range(POINTS)]
    rows = [(x, fit.exact(x), mp.mpf(fit.weight(x))) for x in points]
    found = {}
    for kind in [fit.only] if fit.only else BITS:
        with mp.workprec(500):
            for count in range(2, 40):
                found[kind] = solve(rows, count, BITS[kind])
                error = max(abs(mp.polyval(found[kind][::-1], x) - y) * w for x, y, w in rows)
                if error < mp.ldexp(fit.ulps, -BITS[kind]):
                    break
            else:
                raise SystemExit(f"no {kind} polynomial for {fit.name} is close enough")
    return found


def print_list(opening: str, items: list[str], closing: str) -> None:
    print(textwrap.fill(opening + ", ".join(items) + closing, 120, subsequent_indent="    ", break_on_hyphens=False))


def print_constants() -> None:
    print("\n/* Each constant as the sum of two doubles. */")
    for name, value in CONSTANTS.items():
        high = rounded(value, 53)
        print(f"#define __BC_{name} {literal(high, 'double')}, {literal(value - high, 'double')}")
    print("\n/* What is left of pi / 2 after its first two floats, and after its first two doubles. */")
    rests = []
    for kind, bits in BITS.items():
        rest = mp.pi / 2 - rounded(mp.pi / 2, bits)
        rests.append(literal(rounded(rest - rounded(rest, bits), bits), kind))
    print(f"#define __BC_HALF_PI_REST {', '.join(rests)}")
    print("\n/* The bits of 2 / pi, after 64 zeros. */")
    words = 40
    with mp.workprec(32 * words + 64):
        bits = int(mp.ldexp(2 / mp.pi, 32 * (words - 2)))
    print_list("static __device__ const unsigned __two_over_pi[] = {",
               [f"0x{bits >> 32 * i & 0xffffffff:08x}" for i in reversed(range(words))], "};")


def main() -> None:
    fitted = [(fit, coefficients(fit)) for fit in FITS]
    print("/* coefficients.h - written by src/tools/polynomials.py. A polynomial starts with its lowest power. */")
    print("#pragma once")
    print_constants()
    print("\n#define __BC_HORNER_1(f, c) c")
    for count in range(2, max(len(terms) for _, found in fitted for terms in found.values()) + 1):
        print(f"#define __BC_HORNER_{count}(f, c, ...) __builtin_fma##f(__BC_HORNER_{count - 1}(f, __VA_ARGS__), x, c)")
    print("#define __BC_SERIES(T, f, name, count, ...) \\\n"
          "    __BC_DEVICE T __##name##_series(T x) { return __BC_HORNER_##count(f, __VA_ARGS__); }")
    for fit, found in fitted:
        print(f"\n/* {fit.meaning}, from {fit.low:g} to {fit.high:.4g}. */")
        for kind, terms in found.items():
            print_list(f"__BC_SERIES({kind}, {'f' if kind == 'float' else ''}, {fit.name}, {len(terms)}, ",
                       [literal(term, kind) for term in terms], ")")


if __name__ == "__main__":
    main()
