from intricacy_web.participation.models.records import Answer, Exclusion, Incident
from intricacy_web.participation.models.start_count import StartCount
from intricacy_web.participation.models.trial import Trial
from intricacy_web.participation.models.visit import Consent, Visit

__all__ = ["Answer", "Consent", "Exclusion", "Incident", "StartCount", "Trial", "Visit"]
