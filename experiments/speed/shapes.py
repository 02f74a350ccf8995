"""Shapes of input. Each takes a number of rows, and gives A, B and fields."""

import numpy as np

import fdrbench


def _simulated(preset, rows, **settings):
    files = fdrbench.simulate(preset, **{"size_a": rows, "size_b": rows, "seed": 11} | settings)
    return files.a, files.b, [str(field) for field in files.fields]


def names(rows):
    return _simulated("names", rows)


def three_fields(rows):
    return _simulated("perinatal", rows)


def twenty_fields(rows):
    a, b, fields = names(rows)
    rng = np.random.default_rng(0)
    for k in range(15):
        codes = rng.integers(2 + k * k, size=2 * rows)
        for file in (a, b):
            file[f"code_{k}"] = np.where(rng.random(rows) < 0.05, 0, codes[file["id"]])
        fields.append(f"code_{k}")
    return a, b, fields


def heavy_ties(rows):
    """Many records share each combination of values, whatever the size."""
    return _simulated("nltcs", rows, power=(rows / 2e6) ** 0.5, errors=0.01)


def half_missing(rows):
    return _simulated("names", rows, missing=0.5)


def long_names(rows):
    a, b, fields = names(rows)
    for file in (a, b):
        file["surname"] = file["surname"] + " de la " + file["surname"].str[::-1] + " y Fernandez-Villaverde"
    return a, b, fields


def hundred_rows(rows):
    return _simulated("names", rows, size_a=100)


SHAPES = {
    shape.__name__: shape
    for shape in (names, three_fields, twenty_fields, heavy_ties, half_missing, long_names, hundred_rows)
}
