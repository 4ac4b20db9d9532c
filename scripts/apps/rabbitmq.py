"""RabbitMQ's management pages: filter the queues, unfold one's bindings, and bind it to an exchange."""

import json

import httpx

from apps.rig import install
from apps.rig.app import App, free_port
from apps.rig.data import PASSWORD, PEOPLE, USER, turn, unique_name

SETTINGS = """listeners.tcp = none
management.tcp.ip = 127.0.0.1
management.tcp.port = {port}
load_definitions = {people}
"""
ERLANG = "base crypto eldap inets mnesia os-mon parsetools public-key runtime-tools ssl syntax-tools tools xmerl"


class RabbitMq(App):
    stack = "Erlang, a single page with Sammy and EJS that refreshes itself"
    words = ("Queues",)

    def start(self):
        install.system(*(f"erlang-{name}" for name in ERLANG.split()))
        server = next(install.debian("rabbitmq-server").glob("usr/lib/rabbitmq/lib/*/sbin/rabbitmq-server"))
        queue = {"vhost": "/", "durable": True, "auto_delete": False, "arguments": {}}
        definitions = {
            "users": [{"name": USER, "password": PASSWORD, "tags": ["administrator"]}],
            "vhosts": [{"name": "/"}],
            "permissions": [{"user": USER, "vhost": "/", "configure": ".*", "write": ".*", "read": ".*"}],
            "queues": [queue | {"name": unique_name(person)} for person in PEOPLE],
        }
        people = self.write("people.json", json.dumps(definitions))
        epmd = str(free_port())
        self.environment |= {
            "RABBITMQ_CONFIG_FILE": str(self.write("rabbitmq.conf", SETTINGS.format(port=self.port, people=people))),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(self.write("plugins", "[rabbitmq_management].")),
            "RABBITMQ_MNESIA_BASE": str(self.folder),
            "RABBITMQ_LOG_BASE": str(self.folder),
            "RABBITMQ_NODENAME": "office@localhost",
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "+sbwt none -kernel inet_dist_use_interface {127,0,0,1}",
            "ERL_EPMD_PORT": epmd,
        }
        self.spawn("epmd", "-address", "127.0.0.1", "-port", epmd)
        self.serve(server)

    def values(self, number):
        return {"exchange": turn(number, "amq.topic", "amq.direct"), "routing_key": f"orders.{number}.new"}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.click(person.see("#tabs a", "Queues"))
        person.enter("#queues-name", row["name"])
        person.press("Enter")
        person.pause(4)
        person.click(person.see("td a", row["name"]))
        person.wait_for(fold := "h2:has-text('Bindings')")
        if not person.see("[name=source]").count():
            person.click(fold, position={"x": 50, "y": 10})
        person.enter("[name=source]", row["exchange"])
        person.enter("[name=routing_key]", row["routing_key"])
        person.click("[value=Bind]")
        person.pause(4)

    def records(self):
        bound = httpx.get(f"{self.origin}/api/bindings", auth=(USER, PASSWORD), trust_env=False).json()
        return {
            person["id"]: [(each["source"], each["routing_key"]) for each in bound if each["destination"] == name]
            for person, name in zip(PEOPLE, map(unique_name, PEOPLE), strict=True)
        }

    def expected(self, record, row):
        return [*record, (row["exchange"], row["routing_key"])]
