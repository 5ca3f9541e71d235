import subprocess
import time

import pytest

import oncoprop


def test_the_token_is_given_or_comes_from_the_environment(server, monkeypatch):
    for token in (None, "wrong"):
        with pytest.raises(oncoprop.AuthenticationError, match="token is missing or wrong"):
            oncoprop.Client(server.address, token=token).recipes()
    assert "mopro" in oncoprop.Client(server.address, token=server.token + "\n").recipes()
    monkeypatch.setenv("ONCOPROP_TOKEN", server.token)
    assert "mopro" in oncoprop.Client(server.address.removeprefix("http://")).recipes()


def test_the_owners_token_is_found_and_goes_nowhere_else(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    own = serve()
    for address in (own.url, own.address.replace("127.0.0.1", "localhost")):
        assert "mopro" in oncoprop.Client(address).recipes()
    (file,) = (tmp_path / "state").glob("oncoprop/tokens/*/*")
    # It would admit a client that sent that token.
    other = serve(f"--token-file={file}", "embedding")
    with pytest.raises(oncoprop.AuthenticationError):
        oncoprop.Client(other.url).recipes()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another user's"))
    with pytest.raises(oncoprop.AuthenticationError):
        oncoprop.Client(own.url).recipes()


def test_a_client_outlasts_the_closing_of_its_idle_connection(serve):
    with oncoprop.Client(serve("--idle-timeout=1s").url) as client:
        client.recipes()
        time.sleep(2)
        assert "mopro" in client.recipes()


def test_plaintext_beyond_loopback_can_be_allowed():
    # A client connects only at its first call.
    assert oncoprop.Client("http://a.invalid:1", allow_plaintext=True)._connection._route._tls is None
    assert oncoprop.Client("a.invalid:1")._connection._route._tls


def certificate(folder, name, *signer):
    """Self-signed as an authority, or signed by one for 127.0.0.1."""
    pem, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    command += ["-subj", f"/CN={name}", "-out", pem, "-keyout", key]
    if signer:
        command += ["-CA", signer[0], "-CAkey", signer[1], "-addext", "subjectAltName=IP:127.0.0.1"]
        command += ["-addext", "basicConstraints=CA:FALSE"]
    subprocess.run(command, check=True, capture_output=True)
    return pem, key


def test_tls_checks_both_ends(serve, study, tmp_path):
    authority = certificate(tmp_path, "authority")
    (pem, key), (own, own_key) = (certificate(tmp_path, name, *authority) for name in ("server", "client"))
    url = serve(f"--tls-cert={pem}", f"--tls-key={key}", f"--tls-client-ca={authority[0]}").url
    with oncoprop.Client(url, tls_ca=authority[0], tls_cert=own, tls_key=own_key) as client:
        assert client.rank(**study.paths).ranking.equals(study.ranking)
    for lacking in ({"tls_ca": authority[0]}, {"tls_cert": own, "tls_key": own_key}):
        with pytest.raises(oncoprop.Unavailable, match="TLS"):
            oncoprop.Client(url, **lacking).recipes()


def test_a_server_that_is_gone_is_given_up_on(serve):
    server = serve()
    client = oncoprop.Client(server.url, patience=0.2)
    client.recipes()
    server.stop()
    for caller in (client, oncoprop.Client(server.url, patience=3600)):
        with pytest.raises(oncoprop.Unavailable, match=f"cannot reach {server.url}"):
            caller.recipes()


def test_a_server_without_the_service_says_so(serve):
    with pytest.raises(oncoprop.Error, match="does not offer the service"):
        oncoprop.Client(serve("embedding").url).recipes()


@pytest.mark.parametrize(
    ("address", "options", "message"),
    [
        ("ftp://127.0.0.1:1", {}, "is not an address"),
        ("http://127.0.0.1:1", {"tls_ca": "ca.pem"}, "is not encrypted"),
        ("http://a.invalid:1", {}, "unencrypted"),
        ("http://a.invalid@127.0.0.1:1", {}, "unencrypted"),
        ("https://127.0.0.1:1", {"tls_cert": "own.pem"}, "together"),
        ("127.0.0.1:1", {"token": "two words"}, "one word"),
        ("127.0.0.1:1", {"tables": "excel"}, "tables must be"),
    ],
)
def test_bad_settings_are_refused_before_connecting(address, options, message):
    with pytest.raises(oncoprop.InputError, match=message):
        oncoprop.Client(address, **options)
