"""Judging any model by accuracy and money. Knows no learner.

The public names, in `__init__.pyi`, load on first use, so opening a model needs no scikit-learn.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
