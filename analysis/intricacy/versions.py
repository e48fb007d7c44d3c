"""Raise a number with any change to what that step gives. Each measure has its own in the registry.

They stand apart so that telling whether a stored result is outdated loads no numerical library.
"""

SCORING_VERSION = 2
FIT_VERSION = 3
FEATURES_VERSION = 1
FINGERPRINT_VERSION = 1
EMBEDDING_VERSION = 1
