"""`check()` in a real kernel judges what the cells hold now."""

import json
import shutil

import pytest
from jupyter_client.manager import start_new_kernel

COST = "def compute_cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean() / 2"


class Notebook:
    """Sends cells as JupyterLab does."""

    def __init__(self, client, folder):
        self.client, self.path = client, folder / "linear_regression.ipynb"
        self.saved = json.loads(self.path.read_text())
        self.first = next("".join(c["source"]) for c in self.saved["cells"] if "outputs" in c)

    def run(self, code, cell=None, deleted=()):
        sent = {"cellId": cell, "deletedCells": list(deleted)}
        content = {"code": code, "silent": False, "store_history": True}
        request = self.client.session.msg("execute_request", content, metadata=sent)
        self.client.shell_channel.send(request)
        said = ""
        while True:
            message = self.client.get_iopub_msg(timeout=60)
            if message["parent_header"].get("msg_id") == request["msg_id"]:
                said += message["content"].get("text", "") + message["content"].get("ename", "")
                if message["content"].get("execution_state") == "idle":
                    return " ".join(said.split())


@pytest.fixture(scope="module")
def notebook(released, tmp_path_factory):
    folder = shutil.copytree(released, tmp_path_factory.mktemp("live") / "work")
    manager, client = start_new_kernel(cwd=str(folder))
    try:
        opened = Notebook(client, folder)
        assert opened.run(opened.first, "first") == ""
        yield opened
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_a_cell_counts_as_it_was_last_run_and_not_once_deleted(notebook):
    check = 'check("compute_cost")'
    assert "run its cell" in notebook.run(check, "check")
    for cell in (None, "cost"):
        notebook.run(COST, cell)
        assert "✓" in notebook.run(check, "check")
        notebook.run(COST.replace("mean()", "mean("), cell)
        assert "Python cannot read this code" in notebook.run(check, "check")
    notebook.run(COST, "copy")
    assert "✓" in notebook.run(check, "check")
    assert "✓" not in notebook.run(check, "check", deleted=["copy"])


def test_the_last_check_shows_the_answers_and_compares_the_saved_file(notebook):
    for letter in "ab":
        notebook.run(table := f"quiz_answers = {{'samuel': '{letter}'}}", "quiz")
        said = notebook.run('check("quiz")', "check")
        assert f"that were read: samuel = {letter}" in said
    assert "differs from what you ran, in: samuel." in said
    notebook.saved["cells"].append({"cell_type": "code", "source": table})
    notebook.path.write_text(json.dumps(notebook.saved))
    assert "differs" not in notebook.run('check("quiz")', "check")
