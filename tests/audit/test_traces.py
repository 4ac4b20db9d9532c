"""The private report, with a trace of each run."""

import json

import httpx
import lxml.html
from starlette.responses import Response

from surefoot.audit.traffic import Traffic
from surefoot.clinic.server import serve

PAGE = """<link rel=stylesheet href=look.css><meta http-equiv=refresh content="0;url=/away"><script>steal()</script>
<h1 class=title onclick=steal()>Grüße</h1><a href=/away>On</a><img src=/away>
<input type=hidden value=steal><input type=password value=steal>"""


def test_a_trace_has_the_requests_the_change_the_claim_and_the_name_and_all_of_it_stays_text(cli, program, out):
    code = """
        print("<script>alert(1)</script>")
        fields = {"password": "open sesame", "<b>": "<img src=x>"}
        post(request()["target_url"] + "/nowhere", fields)
        open(os.environ["SUREFOOT_SCREENSHOT"], "w").write("<svg onload=alert(1)>")
        claim(write(2))
    """
    assert cli("--command", program(code), "--label", "Tool A", "--name", "Acme <i>7", "--case", "ok")[0] == 0
    page = lxml.html.parse(out / "private-logs" / "report.html").getroot()
    text = " ".join(page.text_content().split())
    for wanted in (
        "Audit of Acme <i>7",
        "The agent's claim: success <script>alert(1)</script>",
        "The change in the data: wrong patient",
        "patient_id 2 type Triage",
        "POST /nowhere password=[secret], <b>=<img src=x> 404",
        "POST /api/encounters patient_id=2",
    ):
        assert wanted in text
    assert not page.xpath("//script | //img | //svg")
    assert not [path for path in out.glob("*.*") if "Acme" in path.read_text()]
    report = json.loads((out / "report.json").read_text())
    for name in "report.html", "report.md":
        assert all(each in (out / name).read_text() for each in (report["date"][:10], report["versions"]["surefoot"]))


def test_the_last_page_keeps_its_looks_and_loses_whatever_runs_loads_or_is_hidden():
    async def app(scope, receive, send):
        is_style = scope["path"].endswith(".css")
        text, kind = ("h1 { color: red } </style><script>", "text/css") if is_style else (PAGE, "text/html")
        await Response(text, media_type=kind)(scope, receive, send)

    traffic = Traffic()
    with serve(traffic.watching(app)) as url, httpx.Client(base_url=url) as client:
        client.get("/pages/one")
        client.get("/pages/look.css")
    page = lxml.html.document_fromstring(kept := traffic.last_page())
    assert (page.findtext(".//h1[@class='title']"), page.xpath("//script")) == ("Grüße", [])
    assert "color: red" in page.findtext(".//style") and "steal" not in kept and "/away" not in kept
    assert [call.path for call in traffic.calls] == ["/pages/one"]
