"""Keeps a Node app on loopback where it has no settings for that."""

from apps.rig.servers import ONLY_ITSELF

CONFINED = f"""
const server = require("net").Server.prototype, listen = server.listen;
server.listen = function (first, ...rest) {{
  const port = first?.port ?? first, callbacks = rest.filter((it) => typeof it == "function");
  if (!/^\\d+$/.test(port)) return listen.call(this, first, ...rest);
  return listen.call(this, Number(port), "127.0.0.1", ...callbacks);
}};
const response = require("http").ServerResponse.prototype, writeHead = response.writeHead;
response.writeHead = function (...given) {{
  this.appendHeader("Content-Security-Policy", "{ONLY_ITSELF} blob:");
  return writeHead.apply(this, given);
}};
"""


def confine_node(app):
    """Every Node program that the app starts listens only on 127.0.0.1, and its pages may ask no other host."""
    app.environment["NODE_OPTIONS"] = f"--require {app.write('confined.cjs', CONFINED)}"
