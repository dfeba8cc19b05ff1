"""What the UI supports, as a document made from the tables that the readers themselves use."""

from typing import Any

from talos.ui import markup, tags
from talos.ui.css import effects, grids, media, selectors, sheet, values, variables
from talos.ui.css.declarations import WIDE_KEYWORDS
from talos.ui.css.properties import PROPERTIES
from talos.ui.css.shorthands import SHORTHANDS
from talos.ui.css.styler import Styler
from talos.version import VERSION


def describe(styler: Styler) -> dict[str, Any]:
    """Return the markup's and the stylesheets' share of the schema, with the tokens and themes of `styler`."""
    units = (values.LENGTH_UNITS, ["%", "fr"], values.TIME_UNITS, values.ANGLE_UNITS, media.RESOLUTION_UNITS)
    functions = (
        *(values.MATH_FUNCTIONS, values.COLOR_FUNCTIONS, ("var", "env", "url"), grids.GRID_FUNCTIONS),
        *(effects.GRADIENTS, effects.TRANSFORMS, effects.EASING_FUNCTIONS),
    )
    return {
        "format": "talos-ui-schema",
        "version": 1,
        "source": f"talos {VERSION}",
        "properties": [
            {
                "name": name,
                "syntax": p.syntax.text,
                "initial": p.initial,
                "inherits": p.inherits,
                "animates": p.animates,
            }
            for name, p in sorted(PROPERTIES.items())
        ],
        "shorthands": [
            {"name": name, "syntax": each.syntax, "longhands": list(each.longhands)}
            for name, each in sorted(SHORTHANDS.items())
        ],
        "keywords": list(WIDE_KEYWORDS),
        "units": [unit for group in units for unit in group],
        "functions": [name for group in functions for name in group],
        "environment": list(variables.ENVIRONMENT),
        "selectors": list(selectors.SELECTOR_FORMS),
        "pseudoClasses": [f":{name}" for name in selectors.PSEUDO_CLASSES],
        "parts": [f"::{name}" for name in tags.PARTS],
        "atRules": [f"@{name}" for name in sheet.AT_RULES],
        "mediaFeatures": list(media.MEDIA_FEATURES),
        "easings": [*effects.EASINGS, *(f"{name}()" for name in effects.EASING_FUNCTIONS)],
        "tags": [{"name": name, "role": t.role, "attributes": list(t.attributes)} for name, t in tags.TAGS.items()],
        "attributes": [*tags.COMMON_ATTRIBUTES, *(f"{prefix}*" for prefix in tags.OPEN_PREFIXES)],
        "roles": list(tags.ROLES),
        "screenFlags": list(tags.SCREEN_FLAGS),
        "tokens": styler.tokens,
        "themes": styler.themes,
        "limits": {"fileBytes": sheet.LARGEST_FILE, "nodes": markup.MOST_NODES, "depth": markup.DEEPEST},
    }
