"""What `least_risk_gaps` works with: training rows with columns blanked, and their costs."""
