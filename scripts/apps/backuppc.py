"""BackupPC: pick a host from the menu, and on a tab of its settings change how many backups are kept."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PEOPLE, USER, turn
from apps.rig.servers import serve_cgi

SETTINGS = f"""
$Conf{{ServerHost}} = $Conf{{ClientNameAlias}} = '127.0.0.1';
$Conf{{BackupPCUserVerify}} = 0;
$Conf{{BackupsDisable}} = 2;
$Conf{{PingPath}} = $Conf{{Ping6Path}} = $Conf{{SendmailPath}} = $Conf{{NmbLookupPath}} = '/bin/false';
$Conf{{SshPath}} = $Conf{{SmbClientPath}} = $Conf{{RsyncBackupPCPath}} = $Conf{{ParPath}} = $Conf{{RrdToolPath}} = '';
$Conf{{CgiAdminUsers}} = '{USER}';
"""
ROUTES = """alias.url = ("/backuppc/index.cgi" => "{0}/lib/realindex.cgi", "/backuppc/image/" => "{0}/image/")
setenv.add-environment += ("REMOTE_USER" => "{1}")
"""
PLACES = r"(?<![\w/.])/(etc|usr/share|var/lib|run)/backuppc"


class BackupPc(App):
    stack = "Perl (CGI), server-rendered"
    key = ("id",)
    words = ("Configuration Editor",)

    def start(self):
        self.copy(install.debian("backuppc"))
        root, settings = self.folder / "usr/share/backuppc", self.folder / "etc/backuppc/config.pl"
        self.write(settings, settings.with_suffix(".pl.sample").read_text() + SETTINGS)
        for path in settings, root / "bin/BackupPC", root / "lib/realindex.cgi", *root.glob("lib/**/*.pm"):
            path.write_text(re.sub(PLACES, rf"{self.folder}\g<0>", path.read_text("latin-1")), "latin-1")
        hosts = "".join(f"pc-{person['id']} 0 {person['email']}\n" for person in PEOPLE)
        self.write("etc/backuppc/hosts", f"host dhcp user moreUsers\n{hosts}")
        for person in PEOPLE:
            own = turn(person["id"], "", "$Conf{IncrKeepCnt} = '3';\n", "$Conf{FullPeriod} = '13.97';\n")
            self.write(f"etc/backuppc/pc-{person['id']}.pl", own)
        (run := self.folder / "run/backuppc").mkdir(parents=True)
        self.spawn(root / "bin/BackupPC")
        serve_cgi(self, root / "image", "/backuppc/index.cgi", ROUTES.format(root, USER))
        self.wait((run / "BackupPC.sock").exists)

    def values(self, number):
        return {"IncrKeepCnt": 10 + number, "FullAgeMax": turn(number, 365, 90, 730)}

    def perform(self, person, row):
        person.enter("input[type=text][name=host]", f"pc-{row['id']}")
        person.submit()
        person.follow("a[href*='action=editConfig&host=']")
        person.follow(person.see("a", "Schedule"))
        for name in self.values(0):
            person.enter(f"[name=v_zZ_{name}]", row[name])
        person.press("Tab")  # Save is enabled once a changed box is left.
        person.follow("[name=editAction]")

    def records(self):
        texts = {person["id"]: (self.folder / f"etc/backuppc/pc-{person['id']}.pl").read_text() for person in PEOPLE}
        setting = re.compile(r"\$Conf\{(?!BackupPCNightlyPeriod)(\w+)\} = '?(.*?)'?;")  # Every save adds that one.
        return {number: dict(setting.findall(text)) for number, text in texts.items()}
