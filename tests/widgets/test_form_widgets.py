"""Widgets of a form that no single event tells of. Each is demonstrated once, and replayed with other values."""

from form_pages import CLICK_SAVE, NOTE, TYPE_NOTE, App, box


def keys(*pressed):
    return lambda page: [page.keyboard.press(key) for key in pressed]


def clicks(*selectors):
    return lambda page: [page.locator(selector).click() for selector in selectors]


def drop_down(name, items, attributes=""):
    """It has no roles and no pointer cursor. It sends the number of the item that is picked."""
    listed = "".join(f'<li data-value="{number}">{item}</li>' for number, item in enumerate(items, 70))
    return f"""<div><span>{name.title()}</span><div id={name} {attributes}><b>{items[0]}</b> <i>▾</i>
    <ul hidden>{listed}</ul></div></div><script>{{
      const face = document.getElementById('{name}'), list = face.lastElementChild, items = [...list.children];
      let at = 0;
      const take = (item) => {{ face.firstChild.textContent = item.textContent; model.{name} = item.dataset.value; }};
      face.addEventListener('click', ({{target}}) => {{ if (target.dataset.value) take(target); list.hidden ^= 1; }});
      face.addEventListener('keydown', ({{key}}) => {{
        if (key === 'ArrowDown') at++;
        if (key === 'Enter') {{ if (!list.hidden) take(items[at]); list.hidden ^= 1; }}
      }});
    }}</script>"""


def slider(name):
    return f"""<div><label id={name}-label>{name.title()}</label><div style="width: 200px; background: silver">
    <div id={name} role=slider tabindex=0 aria-labelledby={name}-label aria-valuenow=0
      style="width: 10px; height: 20px; background: navy"></div></div></div><script>{{
      const handle = document.getElementById('{name}');
      const set = (to) => {{ model.{name} = handle.ariaValueNow = String(to); handle.style.marginLeft = to + 'px'; }};
      handle.onkeydown = ({{key}}) => set(+handle.ariaValueNow + 5 * (({{ArrowUp: 1, ArrowDown: -1}})[key] ?? 0));
      handle.onpointerdown = ({{pointerId}}) => handle.setPointerCapture(pointerId);
      handle.onpointermove = ({{buttons, x}}) => buttons && set(Math.round((x - handle.parentNode.offsetLeft) / 5) * 5);
    }}</script>"""


SEGMENTS = """<div role=group aria-label=Due><span id=due><span role=spinbutton contenteditable>MM</span>/<span
  role=spinbutton contenteditable>DD</span>/<span role=spinbutton contenteditable>YYYY</span></span></div><script>
for (const segment of due.children) {
  let typed = '';
  segment.onfocus = () => { typed = ''; };
  segment.onbeforeinput = (event) => {
    event.preventDefault();
    segment.textContent = typed += event.data;
    model.due = due.textContent;
    if (typed.length === 2) segment.nextElementSibling?.focus();
  };
}</script>"""


def test_a_form_that_is_filled_in_by_keyboard_alone(desk):
    radios = "".join(
        f"<label><input type=radio name=speed value={name} {'checked' if name == 'Post' else ''}>{name}</label>"
        for name in ("Post", "Courier", "Express")
    )
    app = App(
        fields=f"""{NOTE}<label>Method <select name=method><option>Card<option>Cash<option>Wire</select></label>
        <fieldset><legend>Speed</legend>{radios}</fieldset>{drop_down("ward", ["East", "West", "North"], "tabindex=0")}
        {slider("pain")}{SEGMENTS}{box("Starts", "starts", "type=time")}"""
    )
    moves = keys(
        *("Tab", "w"),
        *("Tab", "ArrowDown", "ArrowDown"),
        *("Tab", "Enter", "ArrowDown", "Enter"),
        *("Tab", "ArrowUp", "ArrowUp"),
        *("Tab", *"03252026"),
        *("Tab", *"0230P"),
    )
    shown = {"method": "Wire", "speed": "Express", "ward": "West", "pain": "10", "due": "2026-03-25"}
    desk.record(app, TYPE_NOTE, moves, CLICK_SAVE, starts="2:30 PM", **shown)
    row = {"method": "Cash", "speed": "Courier", "ward": "North", "pain": "85", "due": "10/12/2010", "starts": "9:05"}
    desk.finishes({"Cough": app}, row | {"ward": "72", "starts": "09:05"}, row)


def test_a_drop_down_and_a_slider_of_plain_elements_by_mouse(desk):
    app = App(fields=NOTE + drop_down("ward", ["East", "West Annex", "West"]) + slider("pain"))

    def slides(page):
        page.locator("#pain").drag_to(page.locator("#pain").locator(".."), target_position={"x": 60, "y": 5})

    desk.record(app, TYPE_NOTE, clicks("#ward i", "li:text-is('West')"), slides, CLICK_SAVE, ward="West", pain="60")
    desk.finishes({"As it is": app}, {"ward": "70", "pain": "15"}, {"ward": "East", "pain": "15"})
    deaf = app.but(fields=app.fields.replace("face.firstChild.textContent = item.textContent;", ""))
    desk.halts({"It ignores the click": deaf}, 'It holds "East", not "West"', {"ward": "West", "pain": "15"})
    desk.halts({"Between two steps": app}, "do not lead there", {"ward": "West", "pain": "12"})


def test_widgets_that_hide_a_native_control_or_wrap_their_options_in_links(desk):
    switch = """<p><span>Active</span><input type=checkbox name=active hidden><span id=switch style="cursor: pointer;
      display: inline-block; width: 40px; height: 20px; background: navy" onclick="previousSibling.click()"></span>"""
    tier = """<div><label>Tier</label><div style="position: relative"><select name=tier tabindex=-1
      style="position: absolute; width: 1px; padding: 0; border: 0; opacity: 0"><option>Tin<option>Gold<option>Iron
      </select><button type=button id=face role=combobox aria-expanded=false title=Tin>Tin</button><ul id=list hidden>
      </ul></div></div><script>
      const select = face.previousSibling, open = (is) => { list.hidden = !is; face.ariaExpanded = is; };
      list.innerHTML = [...select].map(({text}) => `<li role=option><a href=# style=display:block>${text}</a>`)
        .join('');
      face.onclick = () => open(true);
      list.onclick = ({target}) => { select.value = face.title = face.textContent = target.textContent; open(false); };
    </script>"""
    app = App(fields=NOTE + switch + tier)
    desk.record(app, TYPE_NOTE, clicks("#switch", "#face", "a:text-is('Gold')"), CLICK_SAVE, active="yes", tier="Gold")
    other = app.but(fields=app.fields.replace("Tin", "Lead").replace("name=active", "name=active checked"))
    desk.finishes({"Another record": other}, {"tier": "Iron"}, {"active": "no", "tier": "Iron"})


def calendar(name, language):
    """Its box cannot be typed in, its arrows say nothing, and each week has its number before it."""
    return f"""<div><label>{name} <input id={name} name={name} readonly></label><div hidden></div></div><script>{{
      const box = document.getElementById('{name}'), sheet = box.parentNode.nextSibling, month = new Date(2026, 2);
      const draw = () => {{
        const length = new Date(month.getFullYear(), month.getMonth() + 1, 0).getDate();
        const days = Array.from({{length}}, (_, n) =>
          `${{n % 7 ? '' : `<br><i>${{9 + n / 7}}</i> `}}<a href=#>${{n + 1}}</a> `);
        sheet.innerHTML = `<button type=button value=-1>⯇</button>
          ${{month.toLocaleString('{language}', {{month: 'long', year: 'numeric'}})}}
          <button type=button value=1>⯈</button><p>lun mar mié<p>${{days.join('')}}`;
      }};
      box.onclick = () => {{ sheet.hidden = false; draw(); }};
      sheet.onclick = ({{target}}) => {{
        if (target.value) {{ month.setMonth(month.getMonth() + +target.value); return draw(); }}
        month.setDate(target.textContent);
        box.value = month.toLocaleDateString('{language}', {{dateStyle: 'long'}});
        sheet.hidden = true;
      }};
    }}</script>"""


def test_calendars_in_other_languages_than_the_page_declares(desk):
    app = App(fields=NOTE + calendar("Desde", "es") + calendar("Made", "ja"))
    moves = clicks("#Desde", "[value='1']:visible", "a:text-is('17'):visible", "#Made", "a:text-is('23'):visible")
    desk.record(app, TYPE_NOTE, moves, CLICK_SAVE, start="2026-04-17", end="2026-03-23")
    sent = {"Desde": "9 de enero de 2026", "Made": "2026年6月10日"}
    desk.finishes({"Cough": app}, sent, {"start": "2026-01-09", "end": "2026-06-10"})


def test_controls_that_were_left_alone_are_set_and_a_blank_form_is_no_proof_of_them(site, demonstrate, finishes):
    site["/"] = """<form method=post action=/save><label>Guest <input name=guest></label>
    <label><input type=checkbox name=parking> Parking</label>
    <label><input type=radio name=meal value=Fish checked>Fish</label>
    <label><input type=radio name=meal value=Rice>Rice</label><button>Register</button></form>"""

    def task(page):
        page.get_by_label("Guest").press_sequentially("Ann Lee\n")
        page.wait_for_url("**/save")

    workflow = demonstrate(task, rehearse=True, guest="Ann Lee", parking="no", meal="Fish")
    finishes(workflow, {"guest": "Bo Ek", "parking": "yes", "meal": "Rice"})
    assert site.written == [{"guest": "Bo Ek", "parking": "on", "meal": "Rice"}]
