"""The limits on uploads, each well above real use."""

MB = 10**6

MAX_FILE_BYTES = 200 * MB
MAX_REQUEST_BYTES = 2_000 * MB
MAX_ZIP_FILES = 10_000
MAX_ZIP_BYTES = 4_000 * MB  # unpacked
MAX_STUDY_IMAGES = 20_000
MAX_GROUPS_BYTES = 20 * MB
MAX_PLATES = 50
MAX_RESIZED_IMAGES = 1_000  # the researcher waits while they are made anew

FILE_TOO_LARGE = f"too large: the limit is {MAX_FILE_BYTES // MB} MB for one image"
