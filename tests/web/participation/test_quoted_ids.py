from intricacy_web.participation.ending import withdraw
from tests.factories import make_study, make_visit


def test_a_withdrawal_erases_the_id_from_the_reasons_for_excluding_others():
    study = make_study()
    leaver, other = make_visit(study, outside_id="5F3c"), make_visit(study)
    other.exclusions.create(excluded=True, reason="Same person as 5f3C, not as 5f3c0")
    withdraw(leaver)
    assert other.exclusions.get().reason == "Same person as …, not as 5f3c0"
