"""The sender that all workers share keeps nothing of one request for the next."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from website import Answer

from surefoot.surfaces.browser.direct import DirectSender


def test_a_cookie_of_one_reply_is_not_sent_with_the_next_request(site):
    site["POST /notes"] = Answer("", headers={"Set-Cookie": "user=ann"})
    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one
        for _ in range(2):
            thread.submit(asyncio.run, DirectSender().send("POST", f"{site.url}/notes", {}, b"note")).result()
    assert [call.headers.get("Cookie") for call in site.calls] == [None, None]
