"""Shaarli: sign in from the public list, search for a bookmark, and set its description and whether it is private."""

import hashlib
import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn
from apps.rig.servers import PHP, serve_php

LOAD = """<?php chdir('usr/share/shaarli');
foreach (['autoload', 'application/Utils', 'application/bookmark/LinkUtils', 'application/http/UrlUtils'] as $name) {
    require_once "$name.php";
}
chdir('../../..');
"""
SEED = """$all = new Shaarli\\Bookmark\\BookmarkArray();
foreach (json_decode(file_get_contents('people.json')) as $person) {
    $bookmark = (new Shaarli\\Bookmark\\Bookmark())->setId($person->id)->setTitle($person->name)->setPrivate(false);
    $bookmark->setUrl("http://people.example.test/$person->id")->setDescription("Lives in $person->city.");
    $all[$person->id] = $bookmark->setTags(['member'])->setThumbnail(false);
}
Shaarli\\Helper\\FileUtils::writeFlatDB('var/lib/shaarli/data/datastore.php', $all);
"""
READ = """foreach (Shaarli\\Helper\\FileUtils::readFlatDB('var/lib/shaarli/data/datastore.php') as $b) {
    $found[$b->getId()] = ['title' => $b->getTitle(), 'url' => $b->getUrl(), 'tags' => $b->getTags(),
        'description' => $b->getDescription(), 'private' => $b->isPrivate() ? 'yes' : 'no'];
}
echo json_encode($found);
"""


class Shaarli(App):
    stack = "PHP, server-rendered"
    words = ("Tag cloud",)

    def start(self):
        install.system(*PHP)
        self.copy(install.debian("shaarli"))
        site = self.folder / "usr/share/shaarli"
        for name in "index.php", "init.php", "application/config/ConfigManager.php":
            for place in "/usr/share/shaarli", "/var/":
                self.edit(site / name, f"'{place}", f"'{self.folder}{place}")
        digest = hashlib.sha1(f"{PASSWORD}{USER}salt".encode()).hexdigest()
        settings = {
            "credentials": {"login": USER, "salt": "salt", "hash": digest},
            "general": {"title": "Members", "timezone": "UTC", "retrieve_description": False},
            "updates": {"check_updates": False},
            "thumbnails": {"mode": "none"},
        }
        self.write("var/lib/shaarli/data/config.json.php", f"<?php /*\n{json.dumps(settings)}\n*/ ?>")
        self.seed("php", source=LOAD + SEED)
        serve_php(self, site)

    def values(self, number):
        return {"description": NOTES[number], "private": turn(number, "yes", "no", "yes")}

    def sign_in(self, person):
        person.click("#login-button")
        person.sign_in("[name=login]")

    def perform(self, person, row):
        person.enter("#search-linklist [name=searchterm]", row["name"])
        person.submit()
        person.follow(person.row(row["name"], ".linklist-item").locator(".ctrl-edit a"))
        person.enter("#lf_description", row["description"])
        person.tick("#lf_private", row["private"])
        person.follow("#button-save-edit")

    def records(self):
        return {int(key): fields for key, fields in json.loads(self.run("php", input=LOAD + READ)).items()}
