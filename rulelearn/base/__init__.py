"""What every layer uses: errors, checks, limits, progress, safe writing and spelling."""

from rulelearn.base.arrays import Array, Bits, Codes, Floats, Mask
from rulelearn.base.errors import InputError, InputWarning, listing, suggest, warn
from rulelearn.base.files import StrPath, replacing, write_text
from rulelearn.base.values import Label, as_text, find_label, locate, plain, printable, quoted
