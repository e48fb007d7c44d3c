import pytest


@pytest.mark.parametrize("path", ["/s/abc/api/state", "/s/abc/api/nothing", "/s/a.b/api/state"])
def test_the_participants_api_keeps_its_headers_and_its_check_of_the_host(client, path):
    reply = client.get(path)
    assert reply.status_code in (401, 403, 404)
    assert (reply["X-Frame-Options"], reply["X-Content-Type-Options"]) == ("DENY", "nosniff")
    assert client.get(path, headers={"Host": "elsewhere.example"}).status_code == 400
