"""The site's settings. `make site` gathers the README, these pages and the stored notebooks."""

project = html_title = "Softmax Course"
author = "the Softmax Course developers"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.viewcode", "sphinx-mathjax-offline"]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
nb_code_prompt_show = "Show the {type}"
nb_code_prompt_hide = "Hide the {type}"

default_role = "literal"
autodoc_member_order = "bysource"
autodoc_typehints = "none"

html_theme = "sphinx_book_theme"
html_theme_options = {"navbar_persistent": []}  # one search box, in the sidebar
html_show_copyright = False
html_context = {"default_mode": "light"}
