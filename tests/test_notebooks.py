"""What nbval cannot see: that every cell is checked, and the chapters keep their form."""

import base64
import re
import shutil
from statistics import median

import nbformat
import pytest

from chapters import CHAPTERS, ROOT, code_cells, exercises, tagged, tags
from refresh import TIMED, WIDGET, refresh

each_chapter = pytest.mark.parametrize("notebook", CHAPTERS.values(), ids=CHAPTERS)


def test_there_are_eight_chapters():
    assert [name[:2] for name in CHAPTERS] == [f"0{k}" for k in range(8)]


@each_chapter
def test_every_cell_was_run_in_order_and_is_checked(notebook):
    nbformat.validate(notebook)
    code = code_cells(notebook)
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert len(tagged(notebook, TIMED)) <= 2
    for cell in code:
        assert not re.search("NBVAL|PYTEST_VALIDATE", cell.source)
        assert set(tags(cell)) <= {TIMED, "setup", "stub", "check", "hide-input", "hide-output"}
        assert TIMED not in tags(cell) or re.search("seconds| ms", cell.source)


@each_chapter
def test_stored_outputs_suit_a_static_reader(notebook):
    assert "widgets" not in notebook.metadata
    for output in (output for cell in code_cells(notebook) for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert WIDGET not in output.get("data", {})
        if "image/png" in output.get("data", {}):
            assert len(output.metadata["image/png"]["alt"]) > 30


@each_chapter
def test_cells_are_short_and_each_has_its_place_in_the_slides(notebook):
    assert median(len(cell.source.splitlines()) for cell in code_cells(notebook)) <= 10
    kinds = {cell.metadata.slideshow.slide_type for cell in notebook.cells}
    assert kinds <= {"slide", "-", "notes", "skip"}


@pytest.mark.parametrize("name", list(CHAPTERS)[1:])
def test_exercises_are_mixed_and_each_has_a_hint_and_a_solution(name):
    found = exercises(CHAPTERS[name])
    titles = " ".join(cells[0].source.splitlines()[0] for cells in found)
    assert len(found) >= 4
    assert all(kind in titles for kind in ("pencil", "code", "predict", "warm-up", "hard"))
    for *_, solution in found:
        assert re.findall("<details><summary>(.*?)<", solution.source) == ["Hint", "Solution"]


def test_the_readmes_figure_is_the_stored_one():
    [cell] = [c for notebook in CHAPTERS.values() for c in notebook.cells if "export" in c.metadata]
    stored = base64.b64decode(cell.outputs[-1].data["image/png"])
    assert (ROOT / "notebooks" / cell.metadata.export).read_bytes() == stored


def test_refresh_changes_nothing_twice_and_keeps_timings_until_asked(tmp_path):
    path, kept = tmp_path / "a.ipynb", tmp_path / "kept.ipynb"
    clock = nbformat.v4.new_code_cell("import time; time.time()", metadata={"tags": [TIMED]})
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1"), clock]), path)

    def timing(path):
        return nbformat.read(path, as_version=4).cells[1].outputs

    refresh(path)
    shutil.copy(path, kept)
    refresh(path)
    assert path.read_bytes() == kept.read_bytes()
    refresh(path, timings=True)
    assert timing(path) != timing(kept)
    path.write_text(kept.read_text().replace("time.time()", "-time.time()"))
    refresh(path)
    assert timing(path) != timing(kept)
