"""What all the classifier's methods work from."""

from sklearn.utils.validation import check_is_fitted

from policies.model.fitted import Fitted


class HasFitted:
    _fitted: Fitted

    @property
    def fitted_(self) -> Fitted:
        """Everything that a model file holds."""
        check_is_fitted(self)
        return self._fitted
