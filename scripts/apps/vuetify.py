"""Vuetify: search a data table, and in a dialog set a customer's tier, a note and a checkbox."""

from apps.rig.app import App
from apps.rig.kits import TierNoteActive, serve_kit

SOURCE = """
import { createApp } from "vue/dist/vue.esm-bundler.js";
import { createVuetify } from "vuetify/dist/vuetify.esm.js";
import { aliases, mdi } from "vuetify/iconsets/mdi-svg";
import "vuetify/dist/vuetify.css";

const headers = ["Name", "City", "Tier", "Actions"].map((title) => ({ title, key: title.toLowerCase() }));
createApp({
  data: () => ({ rows: [], search: "", form: {}, open: false, saved: false, tiers, headers }),
  async mounted() { this.rows = await getCustomers(); },
  methods: {
    async save() {
      await putCustomer(this.form);
      [this.open, this.saved, this.rows] = [false, true, await getCustomers()];
    },
  },
  template: `<v-app><v-main><v-card title="Customers"><v-text-field v-model="search" label="Search" />
    <v-data-table :headers="headers" :items="rows" :search="search"><template #item.actions="{ item }">
      <v-icon icon="$edit" @click="form = { ...item }; open = true" /><v-icon icon="$delete" @click="null" />
    </template></v-data-table></v-card>
    <v-dialog v-model="open" max-width="500"><v-card :title="form.name"><v-card-text>
      <v-select v-model="form.tier" :items="tiers" label="Tier" /><v-textarea v-model="form.note" label="Note" />
      <v-checkbox v-model="form.active" label="Active" /></v-card-text>
      <v-card-actions><v-btn @click="open = false">Cancel</v-btn><v-btn @click="save">Save</v-btn></v-card-actions>
    </v-card></v-dialog><v-snackbar v-model="saved">Customer saved</v-snackbar></v-main></v-app>`,
}).use(createVuetify({ icons: { aliases, sets: { mdi } } })).mount("#root");
"""


class Vuetify(TierNoteActive, App):
    stack = "Node, single-page (Vue)"
    words = ("Customers",)

    def start(self):
        serve_kit(self, ("vue@3.5.21", "vuetify@3.7.5"), SOURCE, tier="Bronze", note="", active=True)

    def perform(self, person, row):
        person.enter(person.see(".v-text-field input").first, row["name"])
        person.click(person.row(row["name"]).locator(".v-icon").first)
        person.click(".v-dialog .v-select")
        person.click(person.see(".v-list-item-title", row["tier"]))
        person.enter(".v-dialog textarea", row["note"])
        person.tick(".v-dialog [type=checkbox]", row["active"])
        person.click(person.see("button", "Save"))
        person.wait_for(".v-snackbar__content")
