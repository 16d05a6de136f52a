"""Sliders that redraw a figure, and leave a still picture for readers with no kernel."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt

from .figures import WIDTH, png, show


def explore(
    draw: Callable[..., object], description: str, **choices: tuple[Sequence[Any], Any]
) -> None:
    """Show the figure that `draw` makes, with a slider for each name=(values, first value)."""
    sliders = {
        name: widgets.SelectionSlider(
            options=[(f"{value:g}", value) for value in values],
            value=first,
            description=name,
            continuous_update=False,
            layout={"width": "420px"},
        )
        for name, (values, first) in choices.items()
    }
    picture = widgets.Image(layout={"width": f"{100 * WIDTH}px", "max_width": "100%"})
    picture.add_class("softmax-course-picture")

    def paint() -> None:
        draw(**{name: slider.value for name, slider in sliders.items()})
        picture.value = png(plt.gcf(), 100, compress_level=1)

    def repaint(_change: object) -> None:
        try:
            paint()
        finally:
            plt.close()

    for slider in sliders.values():
        slider.observe(repaint, "value")
    paint()
    show(description, live=widgets.VBox([widgets.HBox(list(sliders.values())), picture]))
