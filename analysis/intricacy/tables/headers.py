"""The headers that are understood without being named, the likeliest first."""

PARTICIPANT = (
    *("participant", "participant_id", "subject", "subject_id", "rater", "rater_id"),
    *("observer", "worker_id"),
)
# These name a person only in a table that has no better column for it.
PERHAPS_PARTICIPANT = (
    *("participant_private_id", "participant_public_id", "prolific_pid", "prolific_id"),
    *("response_id", "respondent", "respondent_id", "observer_id", "worker", "annotator"),
    *("annotator_id", "user", "user_id", "subj", "subj_id", "sub", "sub_id", "subject_nr"),
    *("subject_number", "participant_nr", "participant_number", "participant_code", "pid", "ppt"),
    *("pp", "person", "judge", "run_id"),
)
IMAGE = (
    *("image", "image_name", "stimulus", "filename", "file_name", "file"),
    *("image_id", "stimulus_id", "asset_id"),
)
PERHAPS_IMAGE = (
    *("picture", "img", "pic", "photo", "stim", "stimuli", "images", "item", "image_file"),
    *("image_url", "image_path", "img_name", "img_id", "stim_id", "picture_id", "item_id"),
    *("stimulus_name", "pvs_id", "video", "video_name", "spreadsheet:_image"),
)
RATING = ("rating", "response", "complexity", "score")
PERHAPS_RATING = ("value", "ratings", "resp", "answer", "judgement", "judgment", "vote")
TRIAL = ("trial", "trial_index", "trial_number")
RESPONSE_MS = ("rt_ms", "response_ms", "response_time_ms")
INCLUDED = ("included",)
TRIAL_TYPE = ("trial_type",)
# Qualtrics' own columns.
SURVEY = (
    *("start_date", "end_date", "recorded_date", "response_id", "response_set", "status"),
    *("progress", "duration_(in_seconds)", "finished", "ip_address", "distribution_channel"),
)
TOTAL = (
    "total",
    "grand_total",
    "sum",
    "overall",
    "mean",
    "mean_rating",
    "average",
    "avg",
    "median",
)
SUMMARY = (*TOTAL, "count", "sd", "std", "stdev", "std_dev", "sem", "variance", "mos")
ANSWER = ("answer", "response", "criteria")
