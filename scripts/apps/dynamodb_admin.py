"""dynamodb-admin over dynalite: get an item by its key, and change its city in a code editor."""

import httpx

from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import PEOPLE, turn

STORE = 'require("dynalite")({ createTableMs: 0 }).listen(Number(process.argv[2]), "127.0.0.1");'
HEADERS = {
    "Content-Type": "application/x-amz-json-1.0",
    "X-Amz-Date": "20250101T000000Z",
    "Authorization": "AWS4-HMAC-SHA256 Credential=key, SignedHeaders=host, Signature=none",  # dynalite has no accounts.
}


class DynamodbAdmin(App):
    stack = "Node, server-rendered with Bootstrap and Ace, over dynalite"
    key = ("id",)
    words = ("customers",)

    def start(self):
        modules, port = install.npm("dynamodb-admin@5.3.3", "dynalite@4.0.0"), free_port()
        (self.folder / "node_modules").symlink_to(modules)
        self.spawn("node", self.write("store.js", STORE), port)
        self.wait(lambda: listening(port))
        self.store = f"http://127.0.0.1:{port}"
        self.ask(
            "CreateTable",
            AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
            KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
            BillingMode="PAY_PER_REQUEST",
        )
        self.wait(lambda: self.ask("DescribeTable")["Table"]["TableStatus"] == "ACTIVE")
        for person in PEOPLE:
            self.ask("PutItem", Item={name: {"S": str(value)} for name, value in person.items()})
        self.environment["AWS_EC2_METADATA_DISABLED"] = "true"
        options = "--host", "127.0.0.1", "--port", self.port, "--dynamo-endpoint", self.store
        self.serve(modules / ".bin/dynamodb-admin", *options, path="/tables/customers")

    def ask(self, action, **fields):
        headers = HEADERS | {"X-Amz-Target": f"DynamoDB_20120810.{action}"}
        body = {"TableName": "customers"} | fields
        return httpx.post(self.store, json=body, headers=headers, trust_env=False).raise_for_status().json()

    def values(self, number):
        return {"city": turn(number, "Harwell", "Köln", "New Ashford", "São Paulo")}

    def perform(self, person, row):
        person.follow(person.see("a", "Get"))
        person.enter("[name=hash]", row["id"])
        person.submit()
        person.page.wait_for_timeout(600)  # The editor draws its lines twice.
        person.see(".ace_line").filter(has_text='"city"').locator(".ace_string").dblclick(force=True)
        person.type(row["city"])
        person.click("#saveButton")
        person.wait_for("#saveButton.btn-success")

    def records(self):
        items = [{name: value["S"] for name, value in item.items()} for item in self.ask("Scan")["Items"]]
        return {int(item["id"]): item for item in items}
