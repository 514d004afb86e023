"""What the HTML pages share: escaping, a content security policy and inline assets."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from autograder.language import _
from autograder.text import clipped, visible

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).with_name("templates")

_STYLE_SLOT = "<style></style>"


def points(score: float) -> str:
    return f"{round(score, 2) + 0.0:.10g}"


def share(part: float, whole: float) -> float:
    """As a percentage that fits a bar."""
    return round(min(max(100 * part / whole, 0.0), 100.0), 1) if whole else 0.0


def render(page: str, **values: Any) -> str:
    """`page`.html, with `page`.css and any `page`.js inside it, and nothing else let in."""
    style, script, policy = _assets(page)
    template = _environment().get_template(f"{page}.html")
    html = visible(template.render(values, script=script, policy=policy))
    # Put in last, which spares every page a search of it for hidden characters.
    return html.replace(_STYLE_SLOT, f"<style>{style}</style>", 1)


def fragment(name: str, **values: Any) -> Markup:
    return Markup(_environment().get_template(f"{name}.html").render(values))


@cache
def _environment() -> "Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # There is nothing to fold, and trying slows compilation.
    )
    environment.globals["_"] = _
    environment.filters.update(points=points, share=share, clipped=clipped)
    return environment


@cache
def _assets(page: str) -> tuple[str, Markup, Markup]:
    style = "".join((TEMPLATES / f"{name}.css").read_text("utf-8") for name in ("base", page))
    path = TEMPLATES / f"{page}.js"
    script = path.read_text("utf-8") if path.exists() else ""
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_source(style)}"
    if script:
        policy += f"; script-src {_source(script)}"
    return style, Markup(script), Markup(policy)


def _source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
