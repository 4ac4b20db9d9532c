"""An OpenLDAP directory of the people."""

import base64
import re

from apps.rig import install
from apps.rig.app import free_port, listening
from apps.rig.data import PASSWORD, PEOPLE, USER

BASE = "dc=example,dc=test"
ADMIN = f"cn={USER},{BASE}"
DIRECTORY = """include {root}/etc/ldap/schema/core.schema
include {root}/etc/ldap/schema/cosine.schema
include {root}/etc/ldap/schema/inetorgperson.schema
modulepath {root}/usr/lib/ldap
moduleload back_mdb
database mdb
directory .
suffix "{base}"
rootdn "{admin}"
rootpw {password}
"""
PERSON = """
dn: uid={id},ou=people,{base}
objectClass: inetOrgPerson
uid: {id}
cn: {name}
sn: {name}
mail: {email}
street: 1 Old Road
"""


def start_directory(app):
    """Returns the port."""
    root, port = install.debian("slapd"), free_port()
    app.environment["LD_LIBRARY_PATH"] = str(next(root.glob("usr/lib/*-linux-gnu")))
    app.write("slapd.conf", DIRECTORY.format(root=root, base=BASE, admin=ADMIN, password=PASSWORD))
    top = f"dn: {BASE}\nobjectClass: domain\n\ndn: ou=people,{BASE}\nobjectClass: organizationalUnit\n"
    entries = top + "".join(PERSON.format(base=BASE, **person) for person in PEOPLE)
    app.run(root / "usr/sbin/slapadd", "-f", "slapd.conf", input=entries)
    app.spawn(root / "usr/sbin/slapd", "-f", "slapd.conf", "-h", f"ldap://127.0.0.1:{port}", "-d", 0)
    app.wait(lambda: listening(port))
    return port


def read_directory(app):
    text = app.run(install.debian("slapd") / "usr/sbin/slapcat", "-f", "slapd.conf", "-o", "ldif-wrap=no")
    found = {}
    for entry in text.split("\n\n")[2:-1]:
        lines = re.findall(r"^(uid|cn|sn|mail|street|title):(:?) (.*)", entry, re.MULTILINE)
        fields = {name: base64.b64decode(value).decode() if coded else value for name, coded, value in lines}
        found[int(fields["uid"])] = fields
    return found
