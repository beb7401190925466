"""Tables as learners see them: schema, encoded cases, bins and value hierarchies."""

from rulelearn.data.cases import Cases
from rulelearn.data.encoding import TRUTH, as_numbers, encode
from rulelearn.data.frames import as_frame
from rulelearn.data.labels import encode_labelled, factorize_labels
from rulelearn.data.sampling import Prevalence, Sampling
from rulelearn.data.schema import BOOLEANS, MISSING, UNSEEN, Attribute, Schema
from rulelearn.data.weights import check_weights, effective_cases
