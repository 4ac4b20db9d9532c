"""The servers that several apps stand on."""

import getpass
import os
import shutil
import subprocess
from pathlib import Path

from apps.rig import install
from apps.rig.app import free_port, listening
from apps.rig.data import PASSWORD, PEOPLE, USER

PHP = "php-cli", "php-gd", "php-intl", "php-mbstring", "php-mysql", "php-pgsql", "php-sqlite3", "php-xml"
ONLY_ITSELF = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:"
"""A content security policy for an app whose pages would ask other hosts for fonts or scripts."""
CUSTOMERS = """create table customers (
    id integer primary key, name varchar(80), email varchar(80), city varchar(40), born date,
    credit decimal(10, 2) default 0, review date, note varchar(200) default '')"""
LIGHTTPD = """server.modules = ("mod_alias", "mod_setenv", "mod_cgi")
server.bind = "127.0.0.1"
server.port = {port}
server.document-root = "{root}"
index-file.names = ("index.html")
mimetype.assign = (".html" => "text/html", ".css" => "text/css", ".js" => "text/javascript", ".svg" => "image/svg+xml")
cgi.assign = (".pl" => "/usr/bin/perl", ".cgi" => "")
setenv.add-environment = ("PATH" => "/usr/bin:/bin")
"""


def serve_php(app, root, path="/", *, never_root=False, routed=False):
    """With `routed`, every request goes to index.php, even one for a name that looks like a file's."""
    install.system(*PHP)
    (sessions := app.folder / "sessions").mkdir()
    app.environment["PHP_CLI_SERVER_WORKERS"] = "3"
    settings = "-d", f"session.save_path={sessions}", "-d", "allow_url_fopen=0", "-d", "sendmail_path=/bin/true"
    account = unprivileged(app.folder) if never_root else {}
    router = [root / "index.php"] if routed else []
    app.serve("php", *settings, "-S", f"127.0.0.1:{app.port}", "-t", root, *router, path=path, **account)


def serve_cgi(app, root, path="/", more=""):
    """Serves a folder in which the files *.pl and *.cgi are programs. `more` is added to lighttpd's settings."""
    home = install.debian("lighttpd")
    settings = app.write("lighttpd.conf", LIGHTTPD.format(port=app.port, root=root) + more)
    app.serve(home / "usr/sbin/lighttpd", "-D", "-m", home / "usr/lib/lighttpd", "-f", settings, path=path)


def unprivileged(folder):
    """The options that run a server as `nobody` under root, which some servers refuse to be. It gets the folder."""
    if os.geteuid():
        return {}
    install.output("chown", "-R", "nobody:nogroup", folder)
    return {"user": "nobody", "group": "nogroup", "extra_groups": []}


def start_mariadb(app):
    """Makes the empty database `office`, sets `app.database`, and returns the port."""
    install.system("mariadb-server-core", "mariadb-client-core")
    options = "--no-defaults", f"--user={getpass.getuser()}", "--innodb-log-file-size=8M"

    def build(folder):
        install.call("mariadb-install-db", *options, f"--datadir={folder}", "--skip-test-db", "--skip-name-resolve")

    data, port = app.copy(install.cached("mariadb", options, build), "mariadb"), free_port()
    setup = f"""create database office character set utf8mb4;
        grant all on office.* to '{USER}'@'127.0.0.1' identified by '{PASSWORD}';\n"""
    app.spawn(
        "/usr/sbin/mariadbd", *options, f"--datadir={data}", f"--socket={data}/socket", "--skip-name-resolve",
        "--bind-address=127.0.0.1", f"--port={port}", f"--init-file={app.write('setup.sql', setup)}",
    )  # fmt: skip
    app.wait(lambda: listening(port))
    app.database = f"mysql+pymysql://{USER}:{PASSWORD}@127.0.0.1:{port}/office"
    app.variables["SUREFOOT_SECRET_DATABASE_PASSWORD"] = PASSWORD
    return port


def load_mariadb(app, script):
    """Runs a script of SQL in the database that `start_mariadb` has made."""
    app.run("mariadb", "--no-defaults", f"--socket={app.folder}/mariadb/socket", "office", input=script)


def start_postgres(app):
    """Makes the empty database `postgres`, sets `app.database`, and returns the port."""
    if not (programs := max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)):
        raise install.RigError("PostgreSQL is missing. Run scripts/install-test-servers.")
    home, port = app.write("postgres/password", PASSWORD).parent, free_port()
    account = unprivileged(home)
    login = "-U", USER, "--pwfile", home / "password", "--auth=scram-sha-256"
    app.run(programs / "initdb", "-D", home / "data", *login, "-E", "UTF8", "--locale=C.UTF-8", "-N", **account)
    app.spawn(programs / "postgres", "-D", home / "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F", **account)
    app.wait(lambda: subprocess.call([programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]) == 0)
    app.database = f"postgresql+psycopg://{USER}:{PASSWORD}@127.0.0.1:{port}/postgres"
    app.variables["SUREFOOT_SECRET_DATABASE_PASSWORD"] = PASSWORD
    return port


def add_customers(app):
    """A plain table of the people, for apps that edit any database."""
    app.sql(CUSTOMERS)
    app.sql("insert into customers (id, name, email, city, born) values (:id, :name, :email, :city, :born)", PEOPLE)


def read_customers(app):
    customers = app.table("select * from customers")
    return {number: {name: str(value) for name, value in fields.items()} for number, fields in customers.items()}


def prepared(app, recipe, build, *names):
    """Fills in the app's files of these names by `build` once, and from the cache after that. For slow set-ups."""

    def keep(folder):
        build()
        for name in names:
            shutil.copy(app.folder / name, folder)

    app.copy(install.cached(f"{type(app).__name__.lower()}-data", (recipe, PEOPLE), keep))
