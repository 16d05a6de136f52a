import os
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest
from hatchling.builders.wheel import WheelBuilder

from chapters import CHAPTERS, ROOT, tagged
from softmax_course.teaching import sketch
from softmax_course.teaching.cli import main


def start(folder, *options):
    return main(["start", str(folder), "--no-launch", *options])


def test_start_copies_and_never_overwrites_an_edit(tmp_path, capsys):
    folder = tmp_path / "my course" / "week 1"
    assert start(folder) == 0
    assert [path.stem for path in sorted(folder.iterdir())] == [*CHAPTERS, "rise"]
    edited, deleted = folder / "01_derivation.ipynb", folder / "03_armijo.ipynb"
    edited.write_text("my work")
    deleted.unlink()
    capsys.readouterr()
    for options in [], ["--without-solutions"]:
        assert start(folder, *options) == 0
        assert (edited.read_text(), deleted.exists()) == ("my work", True)
        assert re.findall("kept (.*?): it", capsys.readouterr().out) == [str(edited)]


@pytest.mark.parametrize("over_a_full_copy", [False, True])
def test_a_handout_has_its_hints_and_no_solutions(tmp_path, over_a_full_copy):
    if over_a_full_copy:
        start(tmp_path)
    start(tmp_path, "--without-solutions")
    for name, notebook in CHAPTERS.items():
        handout = nbformat.read(tmp_path / f"{name}.ipynb", as_version=4)
        nbformat.validate(handout)
        text = "\n".join(cell.source for cell in handout.cells)
        assert not tagged(handout, "solution")
        assert not any(cell.outputs for cell in tagged(handout, "hide-output"))
        for cell in tagged(notebook, "solution"):
            hint, solution = cell.source.split("<details><summary>Solution</summary>")
            assert hint.strip() in text
            assert not [line for line in solution.splitlines() if len(line) > 70 and line in text]
        assert "<summary>Solution" not in text


def test_start_leaves_the_courses_own_notebooks_alone(tmp_path, monkeypatch):
    start(tmp_path)
    originals = {path: path.read_bytes() for path in sorted(tmp_path.glob("*.ipynb"))}
    monkeypatch.setattr("softmax_course.teaching.cli.chapters", lambda: list(originals))
    start(tmp_path, "--without-solutions")
    assert {path: path.read_bytes() for path in originals} == originals


def test_start_in_place_of_a_file_is_a_one_line_error(tmp_path, capsys):
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit, match="1"):
        start(tmp_path / "taken")
    assert re.fullmatch("softmax-course: error: .*taken.*\n", capsys.readouterr().err)


def test_read_goes_on_past_bad_files(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sketch(3).save("3.png")
    sketch(7).save("7.jpg")
    (tmp_path / "notes.png").write_text("no picture")
    assert main(["read", "3.png", "absent\n.png", "notes.png", ".", "7.jpg"]) == 1
    out, err = capsys.readouterr()
    assert [line.split()[:2] for line in out.splitlines()] == [["3.png:", "3"], ["7.jpg:", "7"]]
    probabilities = [float(p) for p in re.findall(r"\d=(\S+)", out)]
    assert (len(probabilities), sum(probabilities)) == (20, pytest.approx(2, abs=0.01))
    assert [": error: " in line for line in err.splitlines()] == [True] * 3
    assert main(["read", "3.png"]) == 0


def test_the_wheel_works_outside_the_clone(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if "checkpoint" in name]
        archive.extractall(tmp_path / "site")
    script = """if True:
        from softmax_course.teaching import cli, drawing_pad
        assert "site" in cli.chapters()[0].parts
        cli.main(["start", "--no-launch"])"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert len(list((tmp_path / "softmax-course").iterdir())) == 9


def test_the_mathematics_imports_no_plotting_widgets_or_scikit_learn():
    script = "import sys; from softmax_course import SoftmaxLoss, descend; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"matplotlib", "IPython", "ipywidgets", "sklearn", "PIL"} & set(loaded)
