"""Gitit: find a person's page in the list of all pages, add a line at its end, and describe the change."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE, turn, unique_name

SETTINGS = """address: 127.0.0.1
port: {port}
require-authentication: none
math: RawTeX
"""


class Gitit(App):
    stack = "Haskell, server-rendered over Git"
    words = ("history",)

    def start(self):
        install.system("git")
        root = install.debian("gitit", "libghc-gitit-data", "pandoc-data")
        self.environment |= {"gitit_datadir": str(root / "usr/share/gitit"), "LANG": "C.UTF-8"}
        self.environment |= {"pandoc_datadir": str(root / "usr/share/pandoc")}
        self.write(".gitconfig", "[user]\nname = Clerk\nemail = clerk@example.test\n")
        for person in PEOPLE:
            self.write(f"wikidata/{unique_name(person)}.page", f"Lives in {person['city']}.\n")
        for words in ("init",), ("add", "."), ("commit", "-m", "Add the people"):
            self.run("git", "-C", "wikidata", *words)
        self.serve(
            root / "usr/bin/gitit", "-f", self.write("gitit.conf", SETTINGS.format(port=self.port)), path="/_index"
        )

    def values(self, number):
        return {"note": NOTES[number], "reason": turn(number, "Phone call", "Letter", "Visit")}

    def perform(self, person, row):
        person.follow(person.see("#content a", row["name"]))
        person.follow(person.see(".tabs a", "edit"))
        person.click("#editedText")
        person.press("Control+End", "Enter")
        person.type(row["note"])
        person.enter("#logMsg", row["reason"], by="keys")
        person.follow("#update")

    def records(self):
        log = self.run("git", "-C", "wikidata", "-c", "core.quotepath=off", "log", "--format=%x00%s", "--name-only")
        commits = [[line for line in commit.splitlines() if line] for commit in log.split("\0")[1:]]
        return {
            person["id"]: {
                "lines": [line for line in (self.folder / "wikidata" / name).read_text("utf-8").splitlines() if line],
                "reasons": [reason for reason, *names in commits if name in names],
            }
            for person in PEOPLE
            for name in [f"{unique_name(person)}.page"]
        }

    def expected(self, record, row):
        return {"lines": [*record["lines"], row["note"]], "reasons": [row["reason"], *record["reasons"]]}
