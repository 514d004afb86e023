"""What `nbgrader collect` takes from the exchange."""

from nbgrader_school import NAME, NOTEBOOK, ON_TIME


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


HUB = """
import pathlib
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.plugins import ExportPlugin

class HubCollect(ExchangeCollect):
    def start(self):
        pathlib.Path("collected-by-hub").touch()

class HubExport(ExportPlugin):
    def export(self, gradebook):
        pathlib.Path(self.to).write_text("by hub")

c.ExchangeFactory.collect = HubCollect
c.ExportApp.plugin_class = HubExport
"""


def test_a_hub_keeps_its_own_plug_ins_though_the_block_was_written_elsewhere(school):
    with open(school.folder / "jupyter/nbgrader_config.py", "a") as hub:
        hub.write(HUB)
    school.nbgrader("collect", NAME)
    assert (school.root / "collected-by-hub").exists()
    school.hand_in("ada", "{")
    assert "marked for: ada. Your own export" in school.nbgrader("export", "--to=hub.txt")
    assert (school.root / "hub.txt").read_text() == "by hub"
