"""Redis Commander: open a customer's hash from the tree of keys, and edit its note and its credit in dialogs."""

import json

from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import AMOUNTS, NOTES, PEOPLE

READ = """local found = {}
for _, key in ipairs(redis.call("keys", "customer:*")) do found[key:sub(10)] = redis.call("hgetall", key) end
return cjson.encode(found)"""


class RedisCommander(App):
    stack = "Node, single-page (jQuery with jsTree)"
    key = ("id",)
    words = ("Refresh",)

    def start(self):
        programs, modules, port = install.conda("redis-server"), install.npm("redis-commander@0.9.0"), free_port()
        self.spawn(programs / "redis-server", "--bind", "127.0.0.1", "--port", port)
        self.wait(lambda: listening(port))
        self.client = programs / "redis-cli", "-h", "127.0.0.1", "-p", port, "--raw"
        add = 'hset customer:{id} name "{name}" credit 0 note None\n'
        self.run(*self.client, input="".join(add.format(**person) for person in PEOPLE))
        options = "--redis-host=127.0.0.1", f"--redis-port={port}", "--address=127.0.0.1", f"--port={self.port}"
        self.serve(modules / ".bin/redis-commander", *options, "--noload", "--nosave")

    def values(self, number):
        return {"credit": AMOUNTS[number], "note": NOTES[number]}

    def perform(self, person, row):
        person.click("li[id$='customer:'] > .jstree-ocl")
        person.click(person.see(".jstree-anchor", row["id"]))
        for name in "credit", "note":
            person.click(f"#plain_{name}", click_count=2)
            person.wait_for("#hashFieldValue:focus")
            person.enter("#hashFieldValue", row[name])
            person.click("#editHashFieldButton")
            person.page.locator(".modal-backdrop").wait_for(state="detached")
            person.wait_for(f"#plain_{name}", row[name])

    def records(self):
        hashes = json.loads(self.run(*self.client, "eval", READ, 0))
        return {int(number): dict(zip(flat[::2], flat[1::2], strict=True)) for number, flat in hashes.items()}
