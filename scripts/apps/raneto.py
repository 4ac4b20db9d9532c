"""Raneto: search the knowledge base for a person's page, and add a line at its end in the editor."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER
from apps.rig.node import confine_node

LIBRARIES = "bootstrap fitvids/dist highlightjs jquery jquery-backstretch masonry-layout sweetalert2"
SERVER = """
const config = {{
  ...require("{home}/example/config.default.js"), content_dir: "{folder}/content/", public_dir: "{folder}/public",
  credentials: [{{username: "{user}", password: "{password}"}}],
}};
require("{home}/app/index.js")(config).listen({port}, "127.0.0.1");
"""


class Raneto(App):
    stack = "Node (Express), server-rendered with Bootstrap and CodeMirror"
    words = ("Save",)

    def start(self):
        home = install.npm("raneto@0.16.0") / "raneto"
        (libraries := self.copy(home / "themes/default/public", "public") / "lib").mkdir()
        for name in LIBRARIES.split():
            (libraries / name.split("/")[0]).symlink_to(home.parent / name)
        for person in PEOPLE:
            self.write(f"content/people/p{person['id']}.md", "---\nTitle: {name}\n---\nOf {city}.".format(**person))
        server = SERVER.format(home=home, folder=self.folder, user=USER, password=PASSWORD, port=self.port)
        confine_node(self)
        self.serve("node", self.write("server.cjs", server))

    def values(self, number):
        return {"line": NOTES[number]}

    def sign_in(self, person):
        person.follow(person.see("a[href$=login]").first)
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("#home-search", row["name"])
        person.submit()
        person.follow(person.page.get_by_role("link", name=f"{row['name']} (people)", exact=True))
        person.click(".content .dropdown-toggle")
        person.follow(".goto-edit")
        person.click(".CodeMirror")
        person.press("Control+End", "Enter")
        person.type(row["line"])
        person.click(person.see(".save-page").first)
        person.wait_for("#edit-status")

    def records(self):
        """Each page's lines, without the blank ones, which a save may add."""
        pages = (self.folder / "content/people").glob("p*.md")
        texts = {int(page.stem[1:]): page.read_text(encoding="utf-8") for page in pages}
        return {number: {"lines": [*filter(None, text.splitlines())]} for number, text in texts.items()}

    def expected(self, record, row):
        return {"lines": [*record["lines"], row["line"]]}
