"""A researcher's script, on the token API."""

import csv
import io
import ssl

import httpx

from tests.live.processes import wait_for


class RemoteStudy:
    """A new simulated study, open, with these images as (name, bytes)."""

    def __init__(self, api, images, **settings):
        self.api = api
        defaults = {"name": "Faults", "is_simulated": True, "practice_trials": 0}
        created = api.post("studies/", json=defaults | settings).raise_for_status().json()
        self.id, self.link = created["id"], created["link"]
        self.path = f"studies/{self.id}/"
        images = list(images)
        for start in range(0, len(images), 100):
            assert not self.upload(images[start : start + 100]).raise_for_status().json()["refused"]
        api.post(f"{self.path}state/", json={"state": "open"}).raise_for_status()

    def upload(self, images):
        return self.api.post(f"{self.path}images/", files=[("files", image) for image in images])

    def get(self, path):
        return self.api.get(self.path + path).raise_for_status()

    def table(self, name):
        text = self.get(f"exports/{name}.csv").content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    def progress(self):
        return self.get("progress/").json()

    def settled(self, seconds=180):
        """The progress, once the workers have nothing left to do."""

        def end_of_work():
            progress = self.progress()
            return progress["is_current"] and not progress["is_busy"] and progress

        return wait_for(end_of_work, seconds)


def researcher_api(installation, certificate_authority=None):
    installation.intricacy("sign-in").check_returncode()  # makes the first account
    return httpx.Client(
        base_url=f"{installation.url}/api/",
        headers={"Authorization": f"Token {installation.api_token()}"},
        verify=ssl.create_default_context(cafile=certificate_authority),
        timeout=120,
    )
