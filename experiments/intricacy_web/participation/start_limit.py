"""A limit on how many visits to a study one address may start, shared by all server processes."""

from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac
from rest_framework.throttling import ScopedRateThrottle

from intricacy_web.participation.models import StartCount
from intricacy_web.participation.refusals import Reason, RefusalError
from intricacy_web.studies.models import Study


def count_start(study: Study, address: str) -> None:
    """Refuse a start that is one too many. The study's row must be locked."""
    most, seconds = ScopedRateThrottle().parse_rate(settings.START_RATE)
    # Keyed by the secret key, which no backup holds: addresses are few enough to be guessed.
    source = salted_hmac(__name__, f"{study.code}:{address}", algorithm="sha256").hexdigest()
    now = timezone.now()
    running = StartCount.objects.filter(source=source, expires_at__gt=now)
    if running.filter(starts__lt=most).update(starts=F("starts") + 1):
        return
    if not most or running.exists():
        raise RefusalError(Reason.BUSY)
    fresh = {"starts": 1, "expires_at": now + timedelta(seconds=seconds or 0)}
    StartCount.objects.update_or_create(source=source, defaults=fresh)


def forget_addresses() -> None:
    """Delete the counts whose period is over."""
    if (expired := StartCount.objects.filter(expires_at__lte=timezone.now())).exists():
        expired.delete()
