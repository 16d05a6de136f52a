"""The notebooks, as the tests and benchmarks read them."""

from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[1]
CHAPTERS = {
    path.stem: nbformat.read(path, as_version=4)
    for path in sorted(ROOT.glob("notebooks/[0-9]*.ipynb"))
}


def tags(cell):
    return cell.metadata.get("tags", [])


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in tags(cell)]


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def exercises(notebook):
    """Each exercise's cells, from its statement to its solution."""
    cells = notebook.cells
    starts = [i for i, cell in enumerate(cells) if "exercise" in tags(cell)]
    ends = [i for i, cell in enumerate(cells) if "solution" in tags(cell)]
    return [cells[start : end + 1] for start, end in zip(starts, ends, strict=True)]
