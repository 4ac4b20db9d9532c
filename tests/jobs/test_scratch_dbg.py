import sys

sys.path.insert(0, "tests/jobs")
from test_scratch import test_optional as topt


def test_dbg(shop, show, replay, person, monkeypatch):
    from surefoot.author.rehearse import looks
    from surefoot.service import record as r

    o = r.looks_in

    def li(d, rep):
        print([(e.url, e.media, len(e.answer)) for e in rep.answers])
        print(list(looks.entered_in(d, rep)))
        print([(c.request.route, c.index, c.sent.status) for c in d.calls])
        return o(d, rep)

    monkeypatch.setattr(r, "looks_in", li)
    topt(shop, show, lambda *a, **k: [], person, 0)
