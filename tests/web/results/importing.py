from intricacy.tables import Description
from intricacy_web.results.importing import Upload, import_files


def import_file(study, file, by, answers=None, **stated):
    return import_files(study, Upload([file], Description(**stated), answers=answers), by)
