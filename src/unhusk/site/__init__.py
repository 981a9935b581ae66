"""Site mode: learn a site's template from unlabelled pages, and read its other pages with it."""

from unhusk.site.learning import learn
from unhusk.site.match import Leaf, explain
from unhusk.site.template import Template

__all__ = ["Leaf", "Template", "explain", "learn"]
