"""HotelDruid: search the guests, set one's telephone and comment, and confirm on a second page. All is sent by POST."""

import html

import httpx

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE
from apps.rig.servers import PHP, serve_php

GUEST = (
    "insert into clienti (idclienti, cognome, email, citta, utente_inserimento) values (:id, :name, :email, :city, 1)"
)


class HotelDruid(App):
    stack = "PHP, server-rendered"
    words = ("client",)

    def start(self):
        install.system(*PHP)
        self.copy(install.debian("hoteldruid"))
        site = self.folder / "usr/share/hoteldruid"
        for place in "/var/", "/etc/":
            self.edit(site / "costanti.php", f'"{place}', f'"{self.folder}{place}')
        data = self.write("var/lib/hoteldruid/data/.keep", "").parent
        serve_php(self, site, "/inizio.php")
        httpx.post(f"{self.origin}/creadb.php", data={"lingua": "en"}, trust_env=False, timeout=300)
        self.database = f"sqlite:///{data}/db_hoteldruid"
        self.sql(GUEST, PEOPLE)

    def values(self, number):
        return {"telephone": f"+44 20 7946 0{100 + number}", "comment": NOTES[number]}

    def perform(self, person, row):
        person.choose("[name=tipo_tabella]", "all the clients")
        person.follow("form:has(select[name=tipo_tabella]) button")
        person.enter("[name=cognome_cerca]", row["name"])
        person.submit()
        person.follow(person.row(row["name"]).locator("a").first)
        person.enter("[name=n_telefono]", row["telephone"])
        person.enter("[name=n_commento]", row["comment"])
        person.follow("#modi")
        person.follow("button.mcli")

    def records(self):
        guests = self.table("select idclienti id, cognome, email, telefono telephone, commento comment from clienti")
        return {key: guest | {"comment": html.unescape(guest["comment"] or "")} for key, guest in guests.items()}
