"""Writes the course's data sets. They are generated, and describe nothing and nobody real."""

import sys
from pathlib import Path

import numpy as np

# For each story, the words that can stand first, second, third and last in a headline about it.
STORIES = [
    ["Storm Storm Gale", "floods floods batters", "coast coast harbour", "overnight again today"],
    ["Bank Bank Lender", "raises raises lifts", "rates rates fees", "sharply again today"],
    ["Rovers Rovers Captain", "wins wins takes", "cup cup final", "easily again today"],
    ["Probe Probe Lander", "reaches reaches orbits", "Mars Mars planet", "safely again today"],
]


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

    size = np.clip(rng.normal(36, 12, 200), 8, None).round() / 2
    age = rng.uniform(25, 85, 200).round()
    malignant = 0.4 * (size - 19) + 0.11 * (age - 55) + rng.logistic(size=200) > 0
    table, header = np.c_[size, age, malignant], "size,age,malignant"
    np.savetxt(folder / "tumours.csv", table, "%.1f,%d,%d", header=header, comments="")

    lines = ["paper,headline"]
    for story in rng.permutation(np.repeat(range(len(STORIES)), [19, 16, 14, 11])):
        words = [rng.choice(place.split()) for place in STORIES[story]]
        lines.append(f"{rng.choice(['Herald', 'Post', 'Courier'])},{' '.join(words)}")
    (folder / "headlines.csv").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
