"""Nagios: find a person's computer in the list of hosts, and schedule its downtime with a comment."""

import re
import time
from datetime import UTC, datetime

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, NOTES, PEOPLE, USER
from apps.rig.servers import serve_cgi, unprivileged

DAEMON = """cfg_file={0}/hosts.cfg
log_file={0}/nagios.log
status_file={0}/status.dat
object_cache_file={0}/objects.cache
command_file={0}/commands
lock_file={0}/lock
temp_file={0}/temporary
temp_path={0}
check_result_path={0}
query_socket={0}/socket
check_external_commands=1
status_update_interval=2
check_for_updates=0
execute_host_checks=0
enable_notifications=0
retain_state_information=0
use_syslog=0
date_format=iso8601
use_timezone=UTC
"""
PAGES = """main_config_file={0}/nagios.cfg
physical_html_path={0}/usr/share/nagios4/htdocs
url_html_path=/
use_authentication=1
default_user_name={1}
authorized_for_all_hosts={1}
authorized_for_all_host_commands={1}
authorized_for_system_information={1}
escape_html_tags=1
result_limit=0
enable_page_tour=0
"""
HOST = "define host {{\nhost_name pc{id}\nalias {name}\naddress 127.0.0.1\nmax_check_attempts 1\n}}\n"
SERVICE = """define contact {
contact_name clerk\nhost_notification_commands none\nservice_notification_commands none\n}
define command {\ncommand_name none\ncommand_line /bin/true\n}
define service {\nhost_name pc1001\nservice_description Disk\ncheck_command none\nmax_check_attempts 1\n}
"""
ROUTES = """alias.url = ("/cgi-bin" => "{0}/usr/lib/cgi-bin/nagios4", "/stylesheets" => "{0}/etc/nagios4/stylesheets")
setenv.add-environment += ("NAGIOS_CGI_CONFIG" => "{0}/cgi.cfg")
"""


class Nagios(App):
    stack = "C (CGI), server-rendered"
    key = ("id",)
    words = ("Downtime",)

    def start(self):
        self.copy(install.debian("nagios4-core", "nagios4-cgi", "nagios4-common"))
        self.write("hosts.cfg", "".join(HOST.format(**person) for person in PEOPLE) + SERVICE)
        self.write("cgi.cfg", PAGES.format(self.folder, USER))
        settings = self.write("nagios.cfg", DAEMON.format(self.folder))
        self.spawn(self.folder / "usr/sbin/nagios4", settings, **unprivileged(self.folder))
        self.wait((self.folder / "status.dat").exists)
        hosts = "/cgi-bin/status.cgi?hostgroup=all&style=hostdetail"
        serve_cgi(self, self.folder / "usr/share/nagios4/htdocs", hosts, ROUTES.format(self.folder))

    def values(self, number):
        day = DATES[number].replace("202", "203", 1).replace("2034-02-29", "2036-02-29")
        comment = NOTES[number].translate({ord(";"): ",", ord("<"): "below", ord(">"): "above"})  # It drops these.
        return {"comment": comment, "start": f"{day} 18:00:00", "end": f"{day} 21:30:00"}

    def perform(self, person, row):
        person.follow(person.see("td a", f"pc{row['id']}"))
        person.follow(person.see("a", "Schedule downtime for this host"))
        person.enter("[name=com_data]", row["comment"])
        person.enter("[name=start_time]", row["start"], by="keys")
        person.enter("[name=end_time]", row["end"], by="keys")
        person.follow("[name=btnSubmit]")
        person.wait_for("a", "Done")
        person.page.wait_for_timeout(3000)  # The pages show a command only after the daemon's next report.
        person.follow(person.see("a", "Done"))

    def records(self):
        asked = time.time()  # A command shows only in the daemon's next report.
        self.wait(lambda: (self.folder / "status.dat").stat().st_mtime > asked + 1)
        found = {person["id"]: [] for person in PEOPLE}
        for block in re.findall(r"(?s)hostdowntime \{(.*?)\n\t\}", (self.folder / "status.dat").read_text("utf-8")):
            fields = dict(re.findall(r"\t(\w+)=(.*)", block))
            times = (f"{datetime.fromtimestamp(int(fields[name]), UTC):%F %T}" for name in ("start_time", "end_time"))
            found[int(fields["host_name"][2:])].append((fields["comment"], *times))
        return found

    def expected(self, record, row):
        return [*record, (row["comment"], row["start"], row["end"])]
