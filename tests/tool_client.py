"""The MCP SDK's own client, for tests that are not async."""

import contextlib
import json
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client

from surefoot.mcp.server import Tools, server_of


class ToolClient:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def start(self, tool, /, **arguments):
        return self.portal.start_task_soon(partial(self.client.call_tool, tool, arguments))

    def __call__(self, tool, /, **arguments):
        """What the model reads, with `failed` for the result's `isError`."""
        result = self.start(tool, **arguments).result()
        (text,) = result.content
        assert result.structured_content in (None, json.loads(text.text))
        return json.loads(text.text) | {"failed": result.is_error}


@contextlib.contextmanager
def client_of(server, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, **options)) as client:
        yield ToolClient(portal, client)


@contextlib.contextmanager
def connected(folders, settings, **options):
    """To a server in this process."""
    tools = Tools(folders, settings, None, lambda _: None)
    with contextlib.closing(tools), client_of(server_of(tools), **options) as client:
        yield client
