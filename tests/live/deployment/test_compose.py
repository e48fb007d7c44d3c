"""docker-compose.yml: its shape, and its commands run natively behind the real proxy."""

import json
import re
import ssl

import httpx
import pytest

from intricacy_web.participation.simulation import SimulatedParticipant, VisitClient
from intricacy_web.participation.simulation.client import CONFIG
from tests.live.deployment.manual_steps import follow, shell, step
from tests.live.faults.scenario import IMAGES
from tests.live.processes import wait_for
from tests.live.production import CHECKOUT, Production, compose_config, new_secrets
from tests.live.researcher import RemoteStudy, researcher_api
from tests.manual import page

pytestmark = pytest.mark.live

VISITOR = "127.0.0.77"  # a loopback address that nothing else has reason to mention


@pytest.fixture(scope="module")
def production(tmp_path_factory):
    folder = tmp_path_factory.mktemp("production")
    with Production(folder, proxy=True, INTRICACY_START_RATE="2/hour") as running:
        wait_for(running.certificate_authority.exists)
        wait_for(lambda: "certificate obtained" in running.output, what="certificate")
        yield running


@pytest.fixture(scope="module")
def api(production):
    with researcher_api(production, production.certificate_authority) as client:
        yield client


def visitor(production, address=VISITOR, **options):
    trust = ssl.create_default_context(cafile=production.certificate_authority)
    transport = httpx.HTTPTransport(verify=trust, local_address=address)
    return httpx.Client(transport=transport, timeout=60, **options)


def test_only_the_proxy_publishes_ports_and_every_service_is_watched(tmp_path):
    shell(step("DOMAIN=").partition("\ndocker")[0], tmp_path, {})
    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600
    variables = dict(line.split("=") for line in (tmp_path / ".env").read_text().splitlines())
    services = json.loads(compose_config(**variables).stdout)["services"]
    assert set(services) == {"proxy", "web", "worker", "sweep", "database", "broker"}
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert all(service["healthcheck"] and service["restart"] for service in services.values())
    assert "\nUSER intricacy\n" in (CHECKOUT / "Dockerfile").read_text()


def documented_variables():
    table = page("docs/deployment.md").partition("\n## Settings\n")[2].partition("\n#")[0]
    first_cells = re.findall(r"^\| (.*?) \|", table, re.MULTILINE)
    return set(re.findall(r"`(\w+)`", " ".join(first_cells)))


def test_every_variable_that_the_code_reads_is_documented():
    sources = [*CHECKOUT.glob("analysis/**/*.py"), *CHECKOUT.glob("experiments/**/*.py")]
    code = "".join(path.read_text("utf-8") for path in sources)
    read = re.findall(
        r'(?:env\.\w+\(|environ\.get\(|VARIABLE = )\s*"((?!HTTP_|CONTENT_)\w+)"', code
    )
    assert {"TIME_ZONE", "INTRICACY_BACKBONE"} <= set(read) <= documented_variables()


def test_every_documented_variable_reaches_the_server_and_the_workers():
    own = {"INTRICACY_URL", "INTRICACY_DATA_DIR", "DATABASE_URL", "REDIS_URL", "INTRICACY_DEBUG"}
    given = {name: f"value of {name}" for name in documented_variables() - own}
    made = compose_config(**{"DOMAIN": "example.org", **new_secrets(), **given})
    for name in ["web", "worker", "sweep"]:
        passed = json.loads(made.stdout)["services"][name]["environment"]
        assert {variable: passed.get(variable) for variable in given} == given


def test_the_proxy_is_reached_over_http3_and_ipv6():
    config = json.loads(compose_config(DOMAIN="example.org", **new_secrets()).stdout)
    proxy = config["services"]["proxy"]
    ports = {(port["published"], port["protocol"]) for port in proxy["ports"]}
    assert ports == {("80", "tcp"), ("443", "tcp"), ("443", "udp")}
    assert [config["networks"][name]["enable_ipv6"] for name in proxy["networks"]] == [True]


def test_an_upgrade_leaves_the_layer_with_pytorch_in_the_cache():
    before, _, _ = page("Dockerfile").partition("--torch-backend")
    assert re.findall(r"^COPY (\S+)", before, re.MULTILINE) == ["requirements-deep.txt"]
    assert "!requirements-deep.txt" in page(".dockerignore").split()


@pytest.mark.parametrize("missing", ["DOMAIN", "SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD"])
def test_no_secret_has_a_default(missing):
    made = compose_config(**{"DOMAIN": "example.org", **new_secrets(), missing: ""})
    assert made.returncode != 0
    assert f"Set {missing}" in made.stderr


def test_the_deployment_check_is_clean(production):
    checked = production.manage("check", "--deploy", "--fail-level=WARNING")
    assert "no issues (0 silenced)" in checked


@pytest.mark.parametrize("name", ["web", "worker", "sweep", "database", "broker"])
def test_the_health_check_passes(production, name):
    wait_for(lambda: production.healthcheck(name).returncode == 0, 30, f"health of {name}")


def test_the_whole_job_runs_over_https_on_a_prefork_worker(production, api):
    study = RemoteStudy(api, IMAGES)
    assert study.link.startswith(production.url)
    with visitor(production) as http:
        for seed in range(3):
            SimulatedParticipant(VisitClient(http, study.link), seed).take_part()
    assert study.settled()["fit"]["ratings"] == len(study.table("ratings")) == 3 * len(IMAGES)


def test_a_researcher_signs_in_with_the_printed_link(production, api):
    link = follow(step("DOMAIN=").partition("\nEND\n")[2], production).split()[-1]
    with visitor(production, follow_redirects=True) as browser:
        home = browser.get(link)
        assert (home.status_code, home.url.path) == (200, "/admin/")
        assert all(cookie.secure for cookie in browser.cookies.jar)
    assert "sign-in/" not in production.output


def test_throttles_see_the_visitor_through_the_proxy_whatever_they_claim(production, api):
    study = RemoteStudy(api, IMAGES[:3], is_simulated=False, consent_text="Agreed?")

    def start(address, claimed):
        with visitor(production, address, headers={"X-Forwarded-For": claimed}) as http:
            config = json.loads(CONFIG.search(http.get(study.link).text)[1])
            return http.post(
                f"{production.url}{config['api']}start",
                json={"adult": True, "consent_digest": config["consent_digest"]},
                headers={"Authorization": f"Bearer {config['new_code']}"},
            ).status_code

    # Each has a connection of its own, so they reach different web processes.
    assert [start(VISITOR, f"192.0.2.{claim}") for claim in range(8)] == [200] * 2 + [429] * 6
    assert [start("127.0.0.78", "192.0.2.0") for _ in range(2)] == [200, 200]


def test_no_log_holds_an_address_or_an_outside_id_even_when_things_fail(production, api):
    study = RemoteStudy(api, IMAGES[:3], recruiter="other", id_parameter="PID", completion_code="C")
    link = study.link.partition("?")[0]
    with visitor(production) as http:
        client = VisitClient(http, f"{link}?PID=OUTSIDE123")
        client.open_page()
        client.consent(outside_id="OUTSIDE123")
        production.database.crash()
        assert http.get(client.study_url).status_code >= 500
        production.database.start()
        production.web.kill()
        assert http.get(client.study_url).status_code == 502
        production.web.start()
    assert "connection refused" in production.output.lower()
    assert VISITOR not in production.output
    assert "OUTSIDE123" not in production.output
