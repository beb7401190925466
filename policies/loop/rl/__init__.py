"""Provost's RL as a learner, and what it takes from the score and the prices."""
