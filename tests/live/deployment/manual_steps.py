"""Follows the shell examples of docs/deployment.md, on services that run without Docker."""

import shlex
import subprocess

from tests.live.processes import PATH, program
from tests.manual import example

# The real program checks each line's options. Then what a container would run is run here.
DOCKER = """
docker() {
    shift
    "$COMPOSE" "$1" $(printf '%s\\n' "${@:2}" | sed '/^web/,$d') --help > /dev/null || return
    case $1 in
        exec | run) while [ "$1" != web ]; do shift; done; shift; "$@" ;;
        cp) cp "${2#web:}" "$3" ;;
    esac
}
"""


def step(holding):
    return example("docs/deployment.md", "sh", holding)


def shell(script, folder, environment):
    done = subprocess.run(
        ["bash", "-ec", DOCKER + script],
        cwd=folder,
        env=environment | {"PATH": PATH, "COMPOSE": program("docker-compose")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def follow(script, production):
    """Run the lines in the production's folder, and return what they printed."""
    inside = production.folder / "container"
    inside.mkdir(exist_ok=True)
    printed = ""
    for line in script.splitlines():
        native = line.replace("/tmp/", "/data/").replace("/data/", f"{inside}/")
        printed += shell(native, production.folder, production.environment)
        match shlex.split(line):
            case ["docker", "compose", "stop", *names]:
                for name in names:
                    getattr(production, name).kill()
            case ["docker", "compose", "up", *_]:
                for service in production.services:
                    if service.process.poll() is not None:
                        service.start()
    return printed
