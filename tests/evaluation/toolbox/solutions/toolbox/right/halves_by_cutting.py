def halves(items, rng):
    rng.shuffle(items)
    return items[: len(items) // 2], items[len(items) // 2 :]
