"""A MongoDB server of an app's own."""

from apps.rig import install
from apps.rig.app import free_port, listening


def start_mongodb(app):
    """Returns its port, once it listens."""
    (data := app.folder / "data").mkdir()
    server, port = install.conda("mongodb") / "mongod", free_port()
    app.spawn(server, "--dbpath", data, "--bind_ip", "127.0.0.1", "--port", port, "--nounixsocket")
    app.wait(lambda: listening(port))
    return port
