"""ng-admin over json-server: search the customers, and set one's tier in a drop-down, a date and a note."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, NOTES, turn
from apps.rig.kits import read_store, serve_customers

TIERS = "Gold", "Gold plus", "Silver", "Bronze"
PAGE = """<!doctype html><meta charset="utf-8"><title>Office</title><link rel="stylesheet" href="ng-admin.min.css">
<body ng-app="office"><div ui-view="ng-admin"></div><script src="ng-admin.min.js"></script><script>
angular.module("office", ["ng-admin"]).config(["NgAdminConfigurationProvider", "RestangularProvider", (nga, rest) => {
  const customers = nga.entity("customers"), choices = TIERS.map((label) => ({ label, value: label.toLowerCase() }));
  customers.listView().fields([nga.field("id"), nga.field("name"), nga.field("city")]).listActions(["edit", "delete"])
    .filters([nga.field("q").label("Search").pinned(true)]);
  customers.editionView().fields([nga.field("name"), nga.field("tier", "choice").choices(choices),
    nga.field("review", "date"), nga.field("note", "text")]);
  nga.configure(nga.application("Office").baseApiUrl("/").addEntity(customers));
  rest.addFullRequestInterceptor((element, operation, what, url, headers, given) => ({
    params: operation === "getList" ? { _page: given._page, _limit: given._perPage, ...given._filters } : given,
  }));
}]);
</script>""".replace("TIERS", json.dumps(TIERS))


class NgAdmin(App):
    stack = "Node, single-page (AngularJS)"
    words = ("Customers",)

    def start(self):
        self.copy(install.npm_files("ng-admin@1.0.13") / "build", "public")
        self.write("public/index.html", PAGE)
        serve_customers(self, install.npm("json-server@0.17.4"), tier="bronze", review=None, note="")

    def values(self, number):
        return {"tier": turn(number, *TIERS), "review": DATES[number], "note": NOTES[number]}

    def perform(self, person, row):
        person.click(person.see("#side-menu a", "Customers"))
        person.enter("ma-filter input", row["name"])
        person.pause(6)
        person.click(person.row(row["name"]).locator("ma-edit-button a"))
        person.click(".ui-select-toggle")
        person.click(person.see(".ui-select-choices-row-inner", row["tier"]))
        person.enter("#review", row["review"])
        person.enter("#note", row["note"])
        person.click("button[type=submit]")
        person.wait_for(".humane-flatty-success")

    def records(self):
        return read_store(self)

    def expected(self, record, row):
        return super().expected(record, row) | {"tier": row["tier"].lower()}
