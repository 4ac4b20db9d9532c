"""Otter Wiki: search the pages, add a line at the end of one, and save it with a commit message."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE, turn

PAGE = "# {name}\n\nLives in {city}. Write to `{email}`.\n\n"


class OtterWiki(App):
    stack = "Python (Flask), server-rendered with Halfmoon and CodeMirror, on Git"
    key = ("id",)
    words = ("Changelog",)

    def start(self):
        programs = install.pip("otterwiki==2.26.1")
        for person in PEOPLE:
            history = "## Calls\n\nFirst contact by post.\n\n" * (person["id"] % 3 == 0)
            self.write(f"pages/p{person['id']}.md", PAGE.format(**person) + history)
        self.write("pages/home.md", "# Customers\n\nEach customer has a page.\n")
        self.git("init", "-b", "main")
        self.git("add", ".")
        self.git("-c", "user.name=Clerk", "-c", "user.email=clerk@example.test", "commit", "-m", "Import")
        self.environment |= {
            "REPOSITORY": str(self.folder / "pages"),
            "SECRET_KEY": "for invented data only",
            "SQLALCHEMY_DATABASE_URI": f"sqlite:///{self.folder}/accounts.sqlite",
        }
        self.serve(programs / "flask", "--app", "otterwiki.server", "run", "-h", "127.0.0.1", "-p", self.port)

    def git(self, *arguments):
        return self.run("git", "-C", "pages", *arguments)

    def values(self, number):
        return {"note": NOTES[number], "message": turn(number, "Log a call", "Log a letter", "Log a visit")}

    def perform(self, person, row):
        person.enter("#search-query", f"p{row['id']}")
        person.submit()
        person.follow(person.see(".content-wrapper a", f"P{row['id']}"))
        person.follow("#edit-page-btn")
        person.click(".cm-content")
        person.press("Control+End")
        person.type(row["note"])
        person.click("#save-page-btn")
        person.enter("#commit-message", row["message"])
        person.submit()

    def records(self):
        messages = {}
        for commit in self.git("log", "--reverse", "--name-only", "--format=%x00%s").split("\0")[1:]:
            message, _, *names = commit.splitlines()
            messages |= dict.fromkeys(names, message)
        return {
            int(path.stem[1:]): {"words": path.read_text(encoding="utf-8").split(), "message": messages.get(path.name)}
            for path in self.folder.glob("pages/p*.md")
        }

    def expected(self, record, row):
        return {"words": record["words"] + row["note"].split(), "message": row["message"]}
