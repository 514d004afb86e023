"""What `nbgrader collect` takes from the exchange."""

from nbgrader_school import NAME, NOTEBOOK, ON_TIME

from autograder.gradebooks.nbgrader.release import release


def test_links_in_the_exchange_lead_nowhere(school, tmp_path):
    secret = tmp_path / "staff"
    secret.mkdir()
    (secret / "answers.py").write_text("canary")
    inbound = school.exchange / "ml101/inbound"
    ada = inbound / f"ada+{NAME}+{ON_TIME}+x"
    (ada / "lib").mkdir(parents=True)
    for name, text in {NOTEBOOK: "{}", "lib/helpers.py": "own", "timestamp.txt": ON_TIME}.items():
        (ada / name).write_text(text)
    (ada / "file.py").symlink_to(secret / "answers.py")
    (ada / "lib/folder").symlink_to(secret)
    (inbound / f"bob+{NAME}+{ON_TIME}+x").symlink_to(secret)

    school.nbgrader("collect", NAME)
    submitted = school.root / "submitted"
    found = {str(p.relative_to(submitted)) for p in submitted.rglob("*") if p.is_file()}
    assert found == {f"ada/{NAME}/{name}" for name in (NOTEBOOK, "lib/helpers.py", "timestamp.txt")}
    assert (submitted / "ada" / NAME / "lib/helpers.py").read_text() == "own"


def test_a_hub_keeps_its_own_collector(school, prepared):
    config = school.root / "nbgrader_config.py"
    assert "collect.Collect" in config.read_text()
    with open(school.folder / "jupyter/nbgrader_config.py", "a") as hub:
        hub.write("c.ExchangeFactory.collect = 'nbgrader.exchange.default.ExchangeCollect'\n")
    release(prepared, school.root)
    assert "collect.Collect" not in config.read_text()
