"""The Jinja templates of the HTML pages, which are in workflow/report/."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from episodica.paths import bundled


def page_templates() -> Environment:
    """Return the templates' environment. It escapes every value, so that a user's text stays text."""
    return Environment(
        loader=FileSystemLoader(bundled("workflow/report")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
