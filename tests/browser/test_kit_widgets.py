"""Widgets as kits draw them, after a search that leaves one item. The site's own data is the judge."""

import pytest

LIST = """<input aria-label=Search oninput=draw(value)><div id=list></div><div id=form></div><script>
const people = {1001: "Ann Lee", 10011: "Bo Chan", 1011: "Cy Diaz"};
const item = ([id, name]) =>
  `<div class=item><div>${name}</div><div>Leeds</div><button onclick=edit(${id})>Manage</button></div>`;
const draw = (text) =>
  list.innerHTML = Object.entries(people).filter(([, name]) => name.includes(text)).map(item).join("");
const edit = (id) => {
  window.tier = "Bronze";
  form.innerHTML = `<div class=item><div>${people[id]}</div><p><label for=box>Tier</label></p>${DROP_DOWN}
    <ul id=options role=listbox hidden><li role=option><span onclick=pick(this)>Gold</span>
    <li role=option><span onclick=pick(this)>Silver</span></ul><button onclick=save(${id})>Save</button></div>`;
};
const pick = (option) => { face.textContent = box.value = tier = option.textContent; options.hidden = true; closed() };
const save = (id) => fetch("/save", {method: "POST", body: JSON.stringify({id, tier})});
let closed = () => {};
draw("");</script>"""
OPENS = 'onclick="options.hidden = false"'
DROP_DOWNS = {
    "around a box for screen readers": f"""<div id=opener style="cursor: pointer" {OPENS}><div style="opacity: 0;
        position: absolute; pointer-events: none"><input id=box readonly aria-haspopup=listbox value=Bronze></div>
        <span id=face>Bronze</span></div>""",
    "around a box that takes no click": f"""<div id=opener role=combobox {OPENS}><span id=face>Bronze</span>
        <input id=box value=Bronze style="opacity: 0; pointer-events: none"></div>""",
    "that opens on the press": """<button id=opener role=combobox aria-label=Tier aria-expanded=false onpointerdown="
        options.hidden = false; this.ariaExpanded = true; this.ariaLabel = 'Tier, open';
        closed = () => { this.ariaExpanded = false; this.ariaLabel = 'Tier' }"><span id=face>Bronze</span></button>
        <input type=hidden id=box>""",
}


@pytest.mark.parametrize("kind", DROP_DOWNS)
def test_a_drop_down(kind, site, demonstrate, finishes):
    def task(page):
        page.get_by_label("Search").fill("Ann Lee")
        page.click("text=Manage")
        page.click("#face")
        page.click("text=Gold")
        with page.expect_response("**/save"):
            page.click("text=Save")

    site["/"] = LIST.replace("${DROP_DOWN}", DROP_DOWNS[kind])
    workflow = demonstrate(task, name="Ann Lee", tier="Gold")
    finishes(workflow, {"name": "Bo Chan", "tier": "Silver"})
    assert site.written == [{"id": 10011, "tier": "Silver"}]
    assert any(step.describe({}).startswith('choose "$tier" in "Tier') for step in workflow.steps)


def test_a_hit_that_unfolds_its_form_and_a_switch_that_many_records_have_off(site, demonstrate, replay):
    people = [{"name": name, "active": name < "C"} for name in ("Ann Lee", "Bo Chan", "Cy Diaz", "Di Eze")]
    site["/people"] = lambda _: people
    site["/"] = """<style>i::after { content: "·" }</style>
    <input aria-label=Search oninput=draw(value)><div id=list></div><script>
    const draw = async (text) => {
      const found = (await (await fetch("/people")).json()).filter(({name}) => name.includes(text));
      list.innerHTML = found.map(({name, active}) => `<button aria-expanded=false
        onclick="nextElementSibling.hidden = false"><div><i>Dr</i><b>${name}</b></div><div>Leeds</div></button>
        <form hidden><label><input type=checkbox role=switch name=active ${active ? "checked" : ""}> Enabled
        <span aria-hidden=true>${active ? "On" : "Off"}</span></label>
        <button type=button onclick="save('${name}', form.active.checked)">Save</button></form>`).join("");
    };
    const save = (name, active) => fetch("/save", {method: "POST", body: JSON.stringify({name, active})})</script>"""
    site["POST /save"] = lambda call: [each.update(call.data) for each in people if each["name"] == call.data["name"]]

    def task(page):
        page.get_by_label("Search").fill("Ann Lee")
        page.click("text=Leeds")
        page.get_by_label("Enabled").click()
        with page.expect_response("**/save"):
            page.click("text=Save")

    workflow = demonstrate(task, rehearse=True, name="Ann Lee", active="no")
    (result,) = replay(workflow, {"name": "Cy Diaz", "active": "yes"})
    assert (result.outcome, [each["active"] for each in people]) == ("verified", [False, True, True, False])
    assert "unfolds" not in (workflow.folder / "workflow.yaml").read_text()


def test_line_numbers_and_a_hidden_selects_label_name_nothing(site, by_hand, replay):
    site["/"] = """<div><div><div>1</div><div>2</div></div><div id=code contenteditable>old</div></div>
        <div><label>Tier</label><div>
          <div style="position: fixed; width: 1px; height: 1px; overflow: hidden">
            <label>Tier<select></select></label></div>
          <button id=face onclick="list.hidden = false">Basic</button></div></div>
        <p id=list hidden onclick="face.textContent = 'Gold'; hidden = true">Gold</p>
        <button onclick="fetch('/save', {method: 'POST', body: JSON.stringify([code.innerText, face.innerText])})">
          Save</button>"""
    workflow = by_hand("""
        steps:
          - fill: {'[textbox box]': new}
          - pick: {Tier: Gold}
          - {commit: Save, request: POST /save}
    """)
    replay(workflow, {})
    assert site.written == [["new", "Gold"]]
