"""Element Plus: search the customers, and in a dialog set one's tier, a date from the calendar and a switch."""

from datetime import date

from apps.rig.app import App
from apps.rig.data import DATES, turn
from apps.rig.kits import TIERS, read_store, serve_kit

SOURCE = """
import { createApp } from "vue/dist/vue.esm-bundler.js";
import ElementPlus, { ElMessage } from "element-plus";
import "element-plus/dist/index.css";

createApp({
  data: () => ({ rows: [], total: 0, page: 1, search: "", form: {}, open: false, tiers }),
  mounted() { this.load(); },
  methods: {
    async load() {
      const reply = await fetch(`/customers?_page=${this.page}&name_like=${encodeURIComponent(this.search)}`);
      [this.rows, this.total] = [await reply.json(), Number(reply.headers.get("X-Total-Count"))];
    },
    async save() {
      const headers = { "Content-Type": "application/json" };
      await fetch(`/customers/${this.form.id}`, { method: "PUT", headers, body: JSON.stringify(this.form) });
      ElMessage.success("Updated successfully");
      this.open = false;
      this.load();
    },
  },
  template: `<el-form inline @submit.prevent>
      <el-form-item label="Name"><el-input v-model="search" clearable /></el-form-item>
      <el-form-item><el-button type="primary" @click="page = 1; load()">Query</el-button></el-form-item></el-form>
    <el-table :data="rows" border><el-table-column type="selection" />
      <el-table-column prop="name" label="Name" sortable /><el-table-column prop="city" label="City" />
      <el-table-column label="Tier" #default="{ row }"><el-tag>{{ row.tier }}</el-tag></el-table-column>
      <el-table-column fixed="right" label="Operations" #default="{ row }">
        <el-button link @click="form = { ...row }; open = true">Edit</el-button><el-button link>Delete</el-button>
      </el-table-column></el-table>
    <el-pagination v-model:current-page="page" :total="total" layout="total, prev, pager, next" @change="load" />
    <el-dialog v-model="open" title="Edit customer"><el-form label-width="auto">
      <el-form-item label="Name"><el-input v-model="form.name" /></el-form-item>
      <el-form-item label="Tier"><el-select v-model="form.tier">
        <el-option v-for="tier in tiers" :value="tier" /></el-select></el-form-item>
      <el-form-item label="Review"><el-date-picker v-model="form.review" value-format="YYYY-MM-DD" /></el-form-item>
      <el-form-item label="Active"><el-switch v-model="form.active" /></el-form-item></el-form>
      <template #footer><el-button @click="open = false">Cancel</el-button>
        <el-button type="primary" @click="save">Confirm</el-button></template></el-dialog>`,
}).use(ElementPlus).mount("#root");
"""


class ElementPlus(App):
    stack = "Node, single-page (Vue)"
    words = ("Operations",)

    def start(self):
        serve_kit(self, ("vue@3.5.21", "element-plus@2.11.2"), SOURCE, tier="Bronze", review="2025-02-10", active=True)

    def values(self, number):
        return {"tier": turn(number, *TIERS), "review": DATES[number], "active": turn(number, "no", "yes", "no")}

    def perform(self, person, row):
        person.enter(".el-form--inline input", row["name"])
        person.click(person.see("button", "Query"))
        person.pause(3)
        person.click(person.see(person.row(row["name"]).locator("button"), "Edit"))
        person.pause(2)
        person.click(".el-dialog .el-select")
        person.click(person.see(".el-select-dropdown__item", row["tier"]))
        person.click(".el-date-editor input")
        day = date.fromisoformat(row["review"])
        months = (day.year - 2025) * 12 + day.month - 2
        for _ in range(abs(months)):
            person.click(".el-picker-panel .arrow-right" if months > 0 else ".el-picker-panel .arrow-left")
        person.click(person.see("td.available", str(day.day)))
        if row["active"] == "no":
            person.click(".el-switch__core")
        person.click(person.see("button", "Confirm"))
        person.wait_for(".el-message")

    def records(self):
        return read_store(self)

    def expected(self, record, row):
        return super().expected(record, row) | {"active": row["active"] == "yes"}
