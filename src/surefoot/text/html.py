"""A page as the server sent it, as a tree."""

from email.message import Message

import lxml.html
from lxml.etree import ParserError
from lxml.html import HtmlElement


def parsed(content_type: str, answer: bytes) -> HtmlElement | None:
    """None if it is empty, or names an unknown charset."""
    header = Message()
    header["Content-Type"] = content_type
    try:
        return lxml.html.document_fromstring(answer, lxml.html.HTMLParser(encoding=header.get_content_charset()))
    except (LookupError, ParserError):
        return None
