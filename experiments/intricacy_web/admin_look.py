"""The settings of django-unfold, the admin's theme."""

from django.templatetags.static import static
from django.utils.functional import lazy

_static = lazy(static, str)

# Lightness and chroma of each shade of the one accent colour, a blue.
_SHADES = {
    50: (97, 0.014),
    100: (93, 0.03),
    200: (88, 0.06),
    300: (81, 0.1),
    400: (72, 0.14),
    500: (62, 0.18),
    600: (52, 0.19),
    700: (46, 0.18),
    800: (40, 0.15),
    900: (35, 0.12),
    950: (27, 0.08),
}

ADMIN_LOOK = {
    "SITE_TITLE": "Intricacy",
    "SITE_HEADER": "Intricacy",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "href": _static("studies/icon.svg")}],
    "STYLES": [_static("studies/components.css"), _static("studies/frame.css")],
    "SCRIPTS": [_static("studies/frame.js"), _static("studies/forms.js")],
    "LOGIN": {"form": "intricacy_web.accounts.forms.SignInForm"},
    "DASHBOARD_CALLBACK": "intricacy_web.studies.views.home.home_context",
    "COLORS": {
        "primary": {
            str(shade): f"oklch({lightness}% {chroma} 258)"
            for shade, (lightness, chroma) in _SHADES.items()
        }
    },
}
