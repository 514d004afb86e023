"""Writes the course's data sets. They are generated, and describe no real city, house or child."""

import sys
from pathlib import Path

import numpy as np


def generate(folder: Path) -> None:
    # RandomState, since NumPy promises that its stream never changes.
    rng = np.random.RandomState(229)

    population = 5 + rng.gamma(0.9, 3.6, 97)
    profit = -3.9 + 1.2 * population + rng.normal(0, 3, 97)
    np.savetxt(folder / "city_profit.txt", np.c_[population, profit], "%.4f", ",")

    area = rng.lognormal(7.55, 0.36, 47)
    bedrooms = np.clip(np.round(1.9 + area / 1600 + rng.normal(0, 0.6, 47)), 1, 5)
    price = np.round(90_000 + 140 * area - 8_500 * bedrooms + rng.normal(0, 55_000, 47), -2)
    np.savetxt(folder / "house_prices.txt", np.c_[area, bedrooms, price], "%d", ",")

    age = np.sort(rng.uniform(2, 8, 50))
    height = 0.75 + 0.064 * age + rng.normal(0, 0.045, 50)
    np.savetxt(folder / "child_height.dat", np.c_[age, height], "%15.7e", " ")


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
