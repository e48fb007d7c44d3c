"""The services of docker-compose.yml, run natively with its commands and its environment.

Only what a container would provide is changed: host names, ports and the volume's path.
"""

import json
import os
import secrets
import subprocess
from contextlib import ExitStack
from pathlib import Path

from tests.live.processes import Service, free_port, program
from tests.live.server import Installation
from tests.live.services import Postgres

CHECKOUT = Path(__file__).parents[2]


def new_secrets():
    return {
        name: secrets.token_hex(32)
        for name in ["SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD"]
    }


def compose_config(**variables):
    command = ["--file", CHECKOUT / "docker-compose.yml", "--env-file", os.devnull, "config"]
    return subprocess.run(
        [program("docker-compose"), *command, "--format=json"],
        env=variables | {"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
    )


class Production(Installation):
    """Without `proxy`, the web server is reached directly, over plain HTTP."""

    def __init__(self, folder, proxy=False, **variables):
        self.folder, self.data_dir = folder, folder / "data"
        self.ports = {name: free_port() for name in ["web", "database", "broker", "proxy"]}
        domain = f"localhost:{self.ports['proxy']}"
        self.url = f"https://{domain}" if proxy else f"http://127.0.0.1:{self.ports['web']}"
        made = compose_config(DOMAIN=domain, **new_secrets(), **variables)
        assert made.returncode == 0, made.stderr
        self.config = json.loads(made.stdout)["services"]
        self.environment = {"HOME": os.environ["HOME"]} | variables | self._environment("web")
        self.environment["INTRICACY_URL"] = self.url

        password = self._environment("database")["POSTGRES_PASSWORD"]
        self.database = Postgres(
            folder / "database.log", password, self._command("database"), self.ports["database"]
        )
        broker = [*self._command("broker"), "--bind", "127.0.0.1"]
        self.broker = Service(broker, folder / "broker.log", self.ports["broker"])
        self.web, self.worker, self.sweep = (
            Service(
                self._command(name), folder / f"{name}.log", self.ports.get(name), self.environment
            )
            for name in ["web", "worker", "sweep"]
        )
        self.services = [self.database, self.broker, self.web, self.worker, self.sweep]
        if proxy:
            self.services.append(self._proxy())

    def __enter__(self):
        with ExitStack() as started:
            for service in self.services:
                started.enter_context(service)
            self._started = started.pop_all()
        return self

    def __exit__(self, *_):
        self._started.close()

    @property
    def output(self):
        return "\n".join(service.log.read_text() for service in self.services)

    @property
    def certificate_authority(self):
        return self.folder / "caddy/pki/authorities/local/root.crt"

    def healthcheck(self, name):
        command = [self._native(word) for word in self.config[name]["healthcheck"]["test"][1:]]
        command[0] = program(command[0])
        return subprocess.run(command, env=self._environment(name), capture_output=True)

    def _proxy(self):
        # Caddy signs for localhost itself. It must not add that to this computer's trust store.
        native = "\n".join(
            ["{", "skip_install_trust", "default_bind 127.0.0.1", "auto_https disable_redirects"]
        )
        caddyfile = self.folder / "Caddyfile"
        caddyfile.write_text((CHECKOUT / "deploy/Caddyfile").read_text().replace("{", native, 1))
        homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder))
        command = ["caddy", "run", "--config", caddyfile]
        environment = self._environment("proxy") | homes
        return Service(command, self.folder / "proxy.log", self.ports["proxy"], environment)

    def _command(self, name):
        return [self._native(word) for word in self.config[name]["command"]]

    def _environment(self, name):
        given = self.config[name]["environment"]
        return {key: self._native(value) for key, value in given.items() if value is not None}

    def _native(self, text):
        whole_words = {"/data": str(self.data_dir), "0.0.0.0": "127.0.0.1"}
        for host, port in [("web", 8000), ("database", 5432), ("broker", 6379)]:
            whole_words[str(port)] = str(self.ports[host])
            for before in [f"{host}:", "127.0.0.1:"]:
                text = text.replace(f"{before}{port}", f"127.0.0.1:{self.ports[host]}")
            text = text.replace(f"--port={port}", f"--port={self.ports[host]}")
        return whole_words.get(text, text)
