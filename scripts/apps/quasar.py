"""Quasar: search a table, click a customer's row, and in a dialog set a select, a toggle and a note."""

from apps.rig.app import App
from apps.rig.kits import TierNoteActive, serve_kit

SOURCE = """
import { createApp } from "vue/dist/vue.esm-bundler.js";
import * as Q from "quasar/dist/quasar.client.js";
import iconSet from "quasar/icon-set/svg-material-icons.js";
import "quasar/dist/quasar.prod.css";

const columns = ["Name", "City", "Tier"].map((label) => ({ label, name: label, field: label.toLowerCase() }));
createApp({
  data: () => ({ rows: [], search: "", form: {}, open: false, tiers, columns }),
  async mounted() { this.rows = await getCustomers(); },
  methods: {
    async save() {
      await putCustomer(this.form);
      [this.open, this.rows] = [false, await getCustomers()];
      Q.Notify.create({ type: "positive", message: "Saved" });
    },
  },
  template: `<q-table title="Customers" :rows="rows" :columns="columns" :filter="search"
      @row-click="(_, row) => { form = { ...row }; open = true }">
      <template #top-right><q-input v-model="search" debounce="300" placeholder="Search" /></template></q-table>
    <q-dialog v-model="open"><q-card style="width: 400px">
      <q-card-section class="text-h6">{{ form.name }}</q-card-section>
      <q-card-section><q-select v-model="form.tier" :options="tiers" label="Tier" />
      <q-toggle v-model="form.active" label="Active" /><q-input v-model="form.note" label="Note" autogrow />
      </q-card-section><q-card-actions><q-btn flat label="Cancel" @click="open = false" />
      <q-btn flat label="OK" @click="save" /></q-card-actions></q-card></q-dialog>`,
}).use(Q.Quasar, { components: Q, plugins: { Notify: Q.Notify }, iconSet }).mount("#root");
"""


class Quasar(TierNoteActive, App):
    stack = "Node, single-page (Vue)"
    words = ("Customers",)

    def start(self):
        serve_kit(
            self, ("vue@3.5.21", "quasar@2.17.7", "@quasar/extras@1.16.17"), SOURCE, tier="Bronze", note="", active=True
        )

    def perform(self, person, row):
        person.enter("[placeholder=Search]", row["name"])
        person.pause(10)
        person.click(person.see("td", row["name"]))
        person.click(".q-dialog .q-select")
        person.click(person.see("[role=option]", row["tier"]))
        person.tick("[role=switch]", row["active"])
        person.enter("textarea", row["note"])
        person.click(person.see("button", "OK"))
        person.wait_for(".q-notification")
