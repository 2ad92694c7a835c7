"""Sphinx's settings for `make book`. The pages come from coursekit/course/book.py."""

project = html_title = "Feature selection and extraction"
author = copyright = "The coursekit maintainers"

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False}
html_static_path, html_css_files = ["static"], ["book.css"]
html_context = {"default_mode": "light"}  # the pictures have white backgrounds

myst_enable_extensions = ["dollarmath", "html_image"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
nb_execution_mode = "off"
nb_merge_streams = True
nb_ipywidgets_js = {}

default_role = "code"
add_module_names = False
REQUESTS = ("fit", "score", "transform", "inverse_transform")  # scikit-learn adds a method for each
autodoc_default_options = {"exclude-members": ", ".join(f"set_{name}_request" for name in REQUESTS)}
autodoc_typehints = "none"
napoleon_use_ivar = True
