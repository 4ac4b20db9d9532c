"""Naive UI: search a table, and in a modal set a select, a switch and a note."""

from apps.rig.app import App
from apps.rig.kits import TierNoteActive, serve_kit

SOURCE = """
import { createApp, h } from "vue/dist/vue.esm-bundler.js";
import naive, { createDiscreteApi, NButton } from "naive-ui";

const { message } = createDiscreteApi(["message"]);
createApp({
  data() {
    const edit = (row) => h(NButton, { size: "small", onClick: () => this.form = { ...row } }, () => "Edit");
    const columns = ["Name", "City", "Tier"].map((title) => ({ title, key: title.toLowerCase() }));
    return { rows: [], search: "", form: null, tiers, columns: [...columns, { title: "Action", key: "do",
      render: edit }] };
  },
  async mounted() { this.rows = await getCustomers(); },
  methods: {
    async save() {
      await putCustomer(this.form);
      [this.form, this.rows] = [null, await getCustomers()];
      message.success("Saved");
    },
  },
  template: `<n-input v-model:value="search" placeholder="Search" />
    <n-data-table :columns="columns" :data="rows.filter((row) => row.name.includes(search))" :pagination="{}" />
    <n-modal v-if="form" show preset="card" :title="form.name" style="width: 500px"><n-form>
      <n-form-item label="Tier"><n-select v-model:value="form.tier"
        :options="tiers.map((value) => ({ label: value, value }))" /></n-form-item>
      <n-form-item label="Active"><n-switch v-model:value="form.active" /></n-form-item>
      <n-form-item label="Note"><n-input v-model:value="form.note" type="textarea" /></n-form-item></n-form>
      <n-button type="primary" @click="save">Submit</n-button></n-modal>`,
}).use(naive).mount("#root");
"""


class NaiveUi(TierNoteActive, App):
    stack = "Node, single-page (Vue)"
    words = ("Tier",)

    def start(self):
        serve_kit(self, ("vue@3.5.21", "naive-ui@2.41.0"), SOURCE, tier="Bronze", note="", active=True)

    def perform(self, person, row):
        person.enter(".n-input__input-el", row["name"])
        person.click(person.row(row["name"]).locator("button"))
        person.click(".n-select")
        person.click(person.see(".n-base-select-option", row["tier"]))
        person.tick("[role=switch]", row["active"])
        person.enter("textarea", row["note"])
        person.click(person.see("button", "Submit"))
        person.wait_for(".n-message")
