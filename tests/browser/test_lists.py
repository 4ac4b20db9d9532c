"""Lists that hide a record, or its twin, from a plain look."""

import json

import pytest

SCRIPT = """<p role=status></p><script>async function flag(id) {
  await fetch("/flag", {method: "POST", body: JSON.stringify({id})});
  document.querySelector("[role=status]").textContent = "Saved";
}</script>"""
FLAG = """
inputs: [name]
steps:
  - commit: Flag
    row: {Name: $name}
"""


def rows(people):
    return "".join(f"<tr><td>{name}<td><button onclick='flag({key})'>Flag</button>" for key, name in people)


def table(people, after=""):
    return f"<table><thead><tr><th>Name<th><tbody>{rows(people)}</table>{after}{SCRIPT}"


def flagged(site):
    return [call["id"] for call in site.written]


def test_a_long_list_is_searched_to_its_end(site, by_hand, finishes, halts):
    names = {700: "<mark>Jo</mark>se\u0301 <i hidden>x</i>Ito", 40: "Ann Lee", 1990: "ANN&nbsp;LEE", 1500: "1"}
    site["/"] = table((key, names.get(key, f"Guest 1{key}")) for key in range(2000))
    finishes(by_hand(FLAG), {"name": "José Ito"}, {"name": "1"})
    assert flagged(site) == [700, 1500]
    halts(by_hand(FLAG), {"name": "Ann Lee"}, "2 rows match", timeout=10)


def test_a_name_may_have_a_badge_a_star_or_a_fainter_line_beside_it_but_no_other_word(site, by_hand, finishes, halts):
    badge = "<span style='background: gold; padding: 3px'>New</span>"
    names = [f"Ann Lee {badge}", "★ Bo Ek", "Cy Ott<br><small>Acme</small>", "Bo Ek<br>Jr", "Cy Ott <span>Jr</span>"]
    cut = [f"<span title='Omar {name}'>Omar It…</span>" for name in ("Ito Jr", "Ito")]
    site["/"] = table(enumerate([*names, *cut, "Li Wei", f"Li Wei {badge}"]))
    finishes(by_hand(FLAG), *({"name": name} for name in ("Ann Lee", "Bo Ek", "Cy Ott", "Omar Ito")))
    assert flagged(site) == [0, 1, 2, 6]
    halts(by_hand(FLAG), {"name": "Li Wei"}, "2 rows match")


def test_a_step_that_need_not_be_shown_is_left_out_when_the_list_is_there_already(site, by_hand, finishes):
    site["/"] = table([(1, "Bo Chan"), (2, "Ann Lee")])
    finishes(by_hand(FLAG.replace("steps:\n", "steps:\n  - click: Unfold\n    if_shown: true\n")), {"name": "Ann Lee"})
    assert flagged(site) == [2]


def test_a_long_form_is_no_list(site, by_hand, finishes):
    boxes = "".join(f"<div><label for=b{n}>Answer {n}</label><input id=b{n}></div>" for n in range(60))
    flat = "".join(
        f"<div>Line {n}:</div><div><input name={name}></div>" for n, name in enumerate("cdefghijklmnopqrstuvwxyz")
    )
    site["/"] = (
        f"<div>{boxes}</div><div>{flat}</div><button onclick='flag(b20.value + b30.value)'>Flag</button>{SCRIPT}"
    )
    steps = "steps:\n  - fill: {Answer 20: a, Answer 30: b, Line 20: c}\n"
    steps += "  - commit: Flag\n    request: POST /flag\n    carries: {}"
    finishes(by_hand(steps), {})
    assert flagged(site) == ["ab"]


def test_halts_when_too_many_rows_are_alike_to_compare(site, by_hand, halts):
    site["/"] = table((key, "Ann Lee" if key in (5, 500) else "Ann Lee Jr") for key in range(600))
    halts(by_hand(FLAG), {"name": "Ann Lee"}, "Too many rows", timeout=4)


def test_halts_when_a_slow_timer_brings_a_twin(site, by_hand, finishes, halts):
    twin = json.dumps(rows([(9, "Ann Lee")]))
    late = f"setTimeout(() => document.querySelector('tbody').insertAdjacentHTML('beforeend', {twin}), 1800)"
    site["/"] = table([(1, "Ann Lee")], f"<script>{late}</script>")
    halts(by_hand(FLAG), {"name": "Ann Lee"}, "2 rows match", timeout=10)


def test_a_timer_that_outlasted_one_row_is_waited_for_in_the_next(site, by_hand, replay):
    twin = json.dumps(rows([(9, "Ann Lee")]))
    script = f"""<script>const pump = (end, then) => setTimeout(() => Date.now() < end ? pump(end, then) : then());
    const twin = () => document.querySelector("tbody").insertAdjacentHTML("beforeend", {twin});
    pump(0, async () => pump(Number(await (await fetch("/wait")).text()) + Date.now(), twin))</script>"""
    waits = iter(["100000", "800"])
    site["/"] = table([(1, "Ann Lee"), (2, "Omar Ito")], script)
    site["/wait"] = lambda _: site.closing.wait(0.5) or next(waits)
    _, second = replay(by_hand(FLAG), {"name": "Omar Ito"}, {"name": "Ann Lee"}, timeout=4)
    assert "2 rows match" in second.reason and flagged(site) == [2]


def test_half_an_emoji_on_the_page_is_no_obstacle(site, by_hand, finishes):
    site["/"] = table([(1, "Ann Lee")], "<p id=cut></p><script>cut.textContent = '\\\\ud83d 😀'.slice(0, -1)</script>")
    finishes(by_hand(FLAG), {"name": "Ann Lee"})
    assert flagged(site) == [1]


def test_a_twin_beside_a_cell_that_spans_rows(site, by_hand, finishes, halts):
    site["/"] = f"""<table><tr><th>Ward<th>Name<th>
    <tr><td rowspan=3>North{rows([(1, "Ann Lee")])[4:]}{rows([(2, "Omar Ito"), (3, "Ann Lee")])}</table>{SCRIPT}"""
    finishes(by_hand(FLAG), {"name": "Omar Ito"})
    assert flagged(site) == [2]
    halts(by_hand(FLAG), {"name": "Ann Lee"}, "2 rows match")


PAGES = [[(1, "Ann Lee"), (2, "Omar Ito")], [(3, "Li Wei"), (4, "Rosa Eze")], [(5, "Ann Lee"), (6, "Kofi Berg")]]


def numbered(call):
    page = int(call.query.get("p", 1))
    return table(
        PAGES[page - 1], " ".join(f"<b>{n}</b>" if n == page else f"<a href=?p={n}>{n}</a>" for n in (1, 2, 3))
    )


def scripted(name, show):
    pages = json.dumps([rows(page) for page in PAGES])
    script = f"<script>const pages = {pages}, list = document.querySelector('tbody'); let n = 0</script>"
    return table(PAGES[0], f'<button onclick="{show}">{name}</button>{script}')


@pytest.mark.parametrize(
    "listing",
    [
        numbered,
        scripted("Next ›", "list.innerHTML = pages[n = Math.min(n + 1, 2)]"),
        scripted("Load more", "list.insertAdjacentHTML('beforeend', pages[++n]); this.hidden = n == 2"),
    ],
    ids=["numbers", "a next that is never disabled", "load more"],
)
def test_every_page_is_read(site, by_hand, finishes, halts, listing):
    site["/"] = listing
    finishes(by_hand(FLAG), {"name": "Li Wei"}, {"name": "Kofi Berg"})
    assert flagged(site) == [3, 6]
    halts(by_hand(FLAG), {"name": "Ann Lee"}, "match", timeout=10)


def test_a_key_declared_unique_stops_at_the_first_page_that_has_it(site, by_hand, finishes):
    site["/"] = numbered
    finishes(by_hand(FLAG + "    unique: true\n"), {"name": "Li Wei"})
    assert flagged(site) == [3] and not [call for call in site.calls if call.query.get("p") == "3"]


def test_buttons_that_show_only_under_the_pointer(site, by_hand, finishes):
    site["/"] = "<style>tr:not(:hover) button {visibility: hidden}</style>" + table(PAGES[0])
    finishes(by_hand(FLAG), {"name": "Omar Ito"})
    assert flagged(site) == [2]


def test_one_strip_of_buttons_that_is_laid_over_the_row_under_the_pointer(site, by_hand, finishes):
    strip = """<div id=strip hidden style="position: absolute; left: 120px"><button>Flag</button></div><script>
      const under = () => [...document.querySelectorAll("tbody tr")].find((row) => top_(row) === top_(strip));
      const top_ = (el) => el.getBoundingClientRect().top;
      document.querySelector("tbody").onmouseover = ({target}) => {
        const {top, height} = target.closest("tr").getBoundingClientRect();
        Object.assign(strip.style, {top: `${top}px`, height: `${height}px`});
        strip.hidden = false;
      };
      strip.onclick = () => flag(Number(under().id));
      strip.addEventListener("mouseover", () => under().before(under().nextElementSibling), {once: true});</script>"""
    lines = "".join(f"<tr id={key} height=30><td>{name}<td>" for key, name in enumerate(["Bo Ek", "Ann Lee", "Li Wei"]))
    site["/"] = f"<table width=300><thead><tr><th>Name<th>Town<tbody>{lines}</table>{strip}{SCRIPT}"
    finishes(by_hand(FLAG), {"name": "Ann Lee"})  # though another row slips under the strip at the first try
    assert flagged(site) == [1]


def cards(columns, classes, header=False):
    people = [(1, "Ann Lee", "Omar Ito"), (2, "Omar Ito", "Li Wei"), (3, "Li Wei", "Rosa Eze")]
    html = "<style>div div {display: flex} div div * {width: 9em}</style><div>"
    html += f"<div class=head>{''.join(f'<span>{title}</span>' for title in columns)}<span></span></div>" * header
    for key, name, kin in people:
        texts = {"Name": name, "Kin": kin}
        cells = "".join(f"<span class='{classes.get(title, '')}'>{texts[title]}</span>" for title in columns)
        html += f"<div>{cells}<span><button onclick='flag({key})'>Flag</button></span></div>"
    return html + "</div>" + SCRIPT


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (cards(["Name", "Kin"], {}, header=True), cards(["Kin", "Name"], {}, header=True)),
        (cards(["Name", "Kin"], {"Name": "who", "Kin": "kin"}), cards(["Kin", "Name"], {"Name": "who", "Kin": "kin"})),
        (cards(["Name", "Kin"], {"Name": "who", "Kin": "kin"}), cards(["Name", "Kin"], {"Name": "x1", "Kin": "x2"})),
    ],
    ids=["by a header of divs", "by class", "by place when classes are regenerated"],
)
def test_a_cards_field_is_followed(site, demonstrate, finishes, halts, before, after):
    def task(page):
        page.get_by_text("Flag").first.click()
        page.get_by_text("Saved").wait_for()

    site["/"] = before
    workflow = demonstrate(task, name="Ann Lee")
    site["/"] = after
    finishes(workflow, {"name": "Omar Ito"})
    assert flagged(site) == [2]
    halts(workflow, {"name": "Rosa Eze"}, "No such row")


def test_a_pager_and_a_count_are_found_by_where_they_stand(site, by_hand, finishes, halts):
    def listing(call):
        start = int(call.query.get("ab", 0))
        icon = "<i class='icon-chevron-right' style='display: inline-block; width: 1em; height: 1em'></i>"
        pager = f"<div><button onclick=\"location = '?ab={start + 2}'\">{icon}</button></div>" if start < 4 else ""
        return table(PAGES[start // 2], pager)

    site["/"] = listing
    halts(by_hand(FLAG), {"name": "Ann Lee"}, "pages 1 and 3", timeout=10)
    site["/"] = table(PAGES[0], "<p><span>1</span>–<span>2</span> von <b>6</b></p>")
    halts(by_hand(FLAG), {"name": "Ann Lee"}, "1–2 von 6", timeout=10)
    site["/"] = table(PAGES[0], "<p>1..2 out of 6</p>")
    halts(by_hand(FLAG), {"name": "Ann Lee"}, "1–2 out of 6", timeout=10)
    site["/"] = lambda call: table(
        PAGES[(page := int(call.query.get("p", 0)))],
        f"<p>{page + 1} out of 3 <a href=?p={page + 1}>next</a>" * (page < 2),
    )
    halts(by_hand(FLAG), {"name": "Ann Lee"}, "pages 1 and 3", timeout=10)
    site["/"] = table(PAGES[0]).replace("<table>", "<table aria-rowcount=7>")
    halts(by_hand(FLAG), {"name": "Ann Lee"}, "6 rows", timeout=10)


def test_cards_are_paged_through_one_at_a_time(site, demonstrate, finishes):
    site["/"] = f"""<div id=card></div><p><button onclick="show(++n)">Seuraava ▶</button></p>{SCRIPT}<script>
    let n = 0; const names = ["Ann Lee", "Omar Ito", "Li Wei"];
    const button = () => `<button onclick=flag(${{n}})>Flag</button>`;
    const show = () => names[n] && (card.innerHTML = `<h2>${{names[n]}}</h2>` + button());
    show()</script>"""

    def task(page):
        page.get_by_text("Seuraava").click()
        page.get_by_text("Flag").click()
        page.get_by_text("Saved").wait_for()

    finishes(demonstrate(task, name="Omar Ito"), {"name": "Li Wei"}, {"name": "Ann Lee"})
    assert flagged(site) == [2, 0]


def test_a_bare_icon_in_one_half_of_a_frozen_grid_belongs_to_the_name_in_the_other(site, demonstrate, finishes):
    def grid(keys):
        icon = "<svg width=14 height=14 data-for={}><path d='M0 0h14v{}H0z'/></svg>".format
        names = "".join(f"<tr><td>Guest {key}" for key in keys)
        rest = "".join(f"<tr><td>Night<td>Mail {icon(0, 9)} {icon(key, 14)}" for key in keys)
        return f"""<style>td, th {{height: 30px}}</style><div style="display: flex"><table><tr><th>Name{names}</table>
        <table><tr><th>Team<th>Inbox{rest}</table></div>{SCRIPT}
        <script>addEventListener("click", ({{target}}) => flag(+target.closest("svg").dataset.for))</script>"""

    def task(page):
        page.locator("[data-for='102']").click()
        page.get_by_text("Saved").wait_for()

    site["/"] = grid(range(100, 104))
    workflow = demonstrate(task, name="Guest 102")
    site["/"] = grid(range(170, 100, -1))
    finishes(workflow, {"name": "Guest 130"})
    assert flagged(site) == [130]


def test_the_pager_of_the_list_above_is_not_this_lists(site, by_hand, finishes):
    news = "<table><tr><th>Story<th>By<tr><td>Fire drill<td>Desk<tr><td>New lift<td>Desk</table>"
    site["/"] = f"{news}<p>Page 1 of 9 <a href=?news=2>Next</a></p><h2>People</h2>{table(PAGES[0])}"
    finishes(by_hand(FLAG), {"name": "Ann Lee"})
    assert flagged(site) == [1] and not any(call.query for call in site.calls)


def test_a_name_in_bold_is_followed_where_some_cards_have_a_line_more(site, demonstrate, finishes):
    card = "<div>{}<div><b>{}</b></div><button onclick=flag({})>Flag</button></div>".format
    site["/"] = f"<div>{card('', 'Omar Ito', 1)}{card('<div>Overdue</div>', 'Ann Lee', 2)}</div>{SCRIPT}"

    def task(page):
        page.get_by_text("Flag").first.click()
        page.get_by_text("Saved").wait_for()

    finishes(demonstrate(task, name="Omar Ito"), {"name": "Ann Lee"})
    assert flagged(site) == [2]
