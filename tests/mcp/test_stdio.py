"""The real command, started by the SDK's client."""

import sys

from mcp import StdioServerParameters
from mcp.types.version import LATEST_PROTOCOL_VERSION
from tool_client import client_of


def test_the_command_serves_a_verified_write_once(office, spare_browser):
    arguments = ["-m", "surefoot", "mcp", str(office.workflow().folder), "--attach", spare_browser]
    with client_of(StdioServerParameters(command=sys.executable, args=arguments)) as call:
        assert call.client.protocol_version == LATEST_PROTOCOL_VERSION
        outcomes = [call("by-hand", name="Bo Ek", note="Café ☕")["outcome"] for _ in range(2)]
    assert outcomes == ["verified", "skipped"] and office.notes == [(2, "Café ☕")]
