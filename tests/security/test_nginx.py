"""deploy/nginx.conf in a real nginx on loopback, with a self-signed certificate."""

import os
import re
import shutil
import subprocess
from contextlib import suppress

import pytest
import requests

from tests.browser import PASSWORD
from tests.processes import MANAGE, Portal, free_port, wait_for

FRAME = """daemon off; master_process off; pid nginx.pid; events {}
http {access_log off; client_body_temp_path body; proxy_temp_path proxy;
fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi; include site.conf;}"""


def configure(folder, changes):
    site = (MANAGE.parent / "deploy/nginx.conf").read_text(encoding="utf-8")
    for old, new in changes.items():
        assert old in site
        site = site.replace(old, new)
    (folder / "site.conf").write_text(site, encoding="utf-8")
    (folder / "nginx.conf").write_text(FRAME, encoding="utf-8")
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out certificate.pem"
    name = "-subj /CN=portal -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"openssl req -x509 {key} {name}".split(), cwd=folder, check=True, capture_output=True)


@pytest.mark.skipif(os.name == "nt" or not shutil.which("nginx"), reason="nginx is not installed")
def test_signing_in_and_uploading_through_nginx(tmp_path):
    plain, port = free_port(), free_port()
    public, browser = f"https://127.0.0.1:{port}", requests.Session()
    browser.trust_env, browser.verify, browser.headers["Origin"] = False, str(tmp_path / "certificate.pem"), public

    def send(url, given, **more):
        return browser.post(url, given | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}, **more)

    def answers():
        with suppress(requests.ConnectionError):
            return browser.get(f"{public}/healthz").ok

    with Portal(tmp_path / "data", PORTAL_URL=public) as portal:
        portal.serve()
        changes = {"listen 80": f"listen 127.0.0.1:{plain}", "listen 443": f"listen 127.0.0.1:{port}"}
        configure(tmp_path, changes | {"/etc/ssl/opinion-portal": str(tmp_path), "http://127.0.0.1:8000": portal.url})
        portal.started.append(subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]))
        wait_for(answers, 30)
        moved = browser.get(f"http://127.0.0.1:{plain}/events/", allow_redirects=False)
        assert moved.headers["Location"] == "https://portal.example.edu/events/"
        assert "max-age" in browser.get(portal.setup_link()).headers["Strict-Transport-Security"]
        home = send(portal.setup_link(), {"username": "boss", "password1": PASSWORD, "password2": PASSWORD})
        assert home.url == f"{public}/dashboard/"
        assert browser.get(public + re.search(r"/static/\S+\.css", home.text)[0]).headers["Content-Encoding"] == "gzip"
        large = ("text\n" + "一条普通的帖子\n" * 200_000).encode()  # over nginx's own limit of 1 MB
        assert send(f"{public}/imports/upload/", {}, files={"file": ("a.csv", large)}).url.endswith("/preview/")
        send(f"{public}/login/", {"username": "boss", "password": "a guess"}, headers={"X-Forwarded-For": "192.0.2.9"})
        assert portal.sql("SELECT ip_address FROM axes_accessattempt") == [("127.0.0.1",)]
