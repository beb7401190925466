"""Ways to learn, and the scikit-learn estimator that runs them.

The public names, in `__init__.pyi`, load on first use, so opening a model needs no scikit-learn.
"""

import lazy_loader

from rulelearn import released

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = released.forwarding(__name__, _load)
