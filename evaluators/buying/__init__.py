"""Hiding values, and the driver through which a model buys them back."""

from evaluators.buying.driver import consult, next_order
from evaluators.buying.hiding import NO_PRICES, Buying, buy_back, hidden_mask, measure_buying
