"""Actual Budget: search an account's transactions, and in the cells of one set the note and the category."""

import json

import httpx

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, turn
from apps.rig.node import confine_node

PACKAGES = "@actual-app/sync-server@26.9.0", "@actual-app/api@26.9.0"
CLIENT = f"""
const api = require("@actual-app/api"), fs = require("fs");
const within = async (work) => {{
  await api.init({{ dataDir: fs.mkdtempSync("client-"), serverURL: process.env.SERVER, password: "{PASSWORD}" }});
  await work();
  await api.shutdown();
}};
"""
SEED = """within(() => api.runImport("Household", async () => {
  const account = await api.createAccount({ name: "Checking" });
  const group_id = await api.createCategoryGroup({ name: "Home" }), categories = [];
  for (const name of ["Repairs", "Repairs (car)", "Gifts", "Lessons"])
    categories.push(await api.createCategory({ name, group_id }));
  await api.addTransactions(account, require("./people.json").map(({ id, name, city, born }) => ({
    imported_id: `${id}`, payee_name: name, date: `2023${born.slice(4)}`, amount: -7 * id, cleared: id % 4 > 0,
    notes: id % 3 ? null : city, category: id % 5 ? null : categories[3],
  })));
}));"""
READ = """within(async () => {
  await api.downloadBudget((await api.getBudgets())[0].groupId);
  const fields = ["imported_id", "date", "amount", "notes", { payee: "payee.name" }, { category: "category.name" }];
  fs.writeFileSync("read.json", JSON.stringify((await api.aqlQuery(api.q("transactions").select(fields))).data));
});"""


class ActualBudget(App):
    stack = "Node, single-page (React) with its own database in the browser, which it syncs"
    words = ("Checking",)

    def start(self):
        node = install.conda("nodejs=22")
        self.environment["PATH"] = f"{node}:{self.environment['PATH']}"

        def build(folder):
            """Compiles the SQLite module, which its own installer would download."""
            install.call("cp", "-al", install.npm(*PACKAGES), folder)
            options = {"npm_config_nodedir": str(node.parent), "CFLAGS": "-O0", "CXXFLAGS": "-O0"}
            module = folder / "node_modules/better-sqlite3"
            install.call("npm", "run", "build-release", cwd=module, env=self.environment | options)

        (self.folder / "node_modules").symlink_to(install.cached("actual", PACKAGES, build) / "node_modules")
        confine_node(self)
        server = f"http://127.0.0.1:{self.port}"
        self.environment |= {"ACTUAL_PORT": str(self.port), "ACTUAL_DATA_DIR": str(self.folder), "SERVER": server}
        self.serve("node", "node_modules/.bin/actual-server")
        httpx.post(f"{server}/account/bootstrap", json={"password": PASSWORD}, trust_env=False).raise_for_status()
        self.seed("node", source=CLIENT + SEED)

    def values(self, number):
        return {"notes": NOTES[number], "category": turn(number, "Repairs", "Gifts", "Repairs (car)")}

    def sign_in(self, person):
        person.enter("[type=password]", PASSWORD)
        person.press("Enter")
        person.click("text=Household")

    def perform(self, person, row):
        person.click(person.see("a[href^='/accounts/']").filter(has_text="Checking"))
        person.enter("[placeholder=Search]", row["name"])
        person.wait_for("text=Filtered balance")
        person.page.wait_for_timeout(1000)
        person.enter(person.row(row["name"], "[data-testid=row]").locator("[data-testid=notes]"), row["notes"])
        person.press("Tab")
        person.type(row["category"])
        person.click(f"[data-testid='{row['category']}-category-item']")
        person.page.wait_for_timeout(2000)  # The change is sent to the server a second later.

    def records(self):
        self.run("node", "-e", CLIENT + READ)
        return {int(each["imported_id"]): each for each in json.loads((self.folder / "read.json").read_text())}
