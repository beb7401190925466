"""What can be compared: policies and scikit-learn classifiers."""
