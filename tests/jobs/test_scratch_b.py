import sys

sys.path.insert(0, "tests/jobs")
from shop import *
from test_scratch import P, R, both
from website import *

from surefoot.author.record.journal import Header
from surefoot.author.record.recording import Declared
from surefoot.service import record as service


@both
def test_branch(shop, show, replay, person, db, site):
    def task(name, tier, vat=None):
        def do(page):
            open_record(page, name)
            page.get_by_text("Edit").click()
            enter(page, tier=tier, **({"vat": vat} if vat else {}))
            save(page)

        return do

    w = show(
        "/customers", task("Ada Byrne", "Silver"), dict(name="Ada Byrne", tier="Silver"), shop.source if db else None
    )
    h, f = service.branch_of(
        w.folder, Header(w.url, dict(name="Bo Chen", tier="Trade", vat="GB123456"), declared=Declared(branch="tier"))
    )
    person.demonstrate(
        h.url, f, h.inputs, task("Bo Chen", "Trade", "GB123456"), h.source, rehearse=True, declared=h.declared
    )
    w = service.add_branch(w.folder, person.compiled).workflow
    P(w, person)
    R(
        replay(
            w,
            dict(name="Cy Dunn", tier="Gold", vat=""),
            dict(name="Di Evans", tier="Trade", vat="GB999"),
            dict(name="Ada Byrne", tier="Gold", vat="GB1"),
            timeout=3,
        )
    )
    print(shop.sql("select name,tier,vat from customers"))


def signed(site, pw):
    pages = dict(site.routes)
    form = "<form method=post action=/login><label>User <input name=u></label><label>Password <input type=password name=p></label><button>Sign in</button></form>"
    c = f"s{pw}=1"
    for r, a in pages.items():
        site[r] = lambda call, a=a: (a(call) if callable(a) else a) if c in call.headers.get("Cookie", "") else form
    site["POST /login"] = lambda call: redirect(site.home, **{"Set-Cookie": c}) if call.data["p"] == pw else form


def login(page, pw):
    page.get_by_label("User").fill("clerk")
    page.get_by_label("Password").fill(pw)
    page.get_by_role("button", name="Sign in").click()


def test_two(shop, show, replay, person, site):
    bank = Website()
    bank.home = "/"
    site.home = "/customers"
    accounts = {"Ada Byrne": "Derby", "Bo Chen": "Wells", "Di Evans": "Truro"}
    bank["/"] = (
        "<body><h1>Register</h1><table><tr><th>Person<th>Born"
        + "".join(f"<tr><td><a href=/p/{i + 101}>{n}</a><td>19{i}1" for i, n in enumerate(accounts))
        + "</table>"
    )
    bank["/p/*"] = lambda c: (lambda n: f"<body><h1>{n}</h1><dl><dt>Town<dd>{accounts[n]}</dl>")(
        list(accounts)[int(c.path[3:]) - 101]
    )
    signed(bank, "firstpw1")
    signed(site, "secondpw2")

    def task(page):
        login(page, "firstpw1")
        open_record(page, "Ada Byrne")
        page.goto(site.url + "/customers")
        login(page, "secondpw2")
        open_record(page, "Ada Byrne")
        page.get_by_text("Edit").click()
        enter(page, city="Derby")
        save(page)

    person.context.clear_cookies()
    w = person.demonstrate(
        bank.url + "/",
        shop.store.url and __import__("pathlib").Path(shop.store.url[10:]).parent / "w",
        dict(name="Ada Byrne"),
        task,
        rehearse=True,
        declared=Declared({"town": "Derby"}),
    )
    P(w, person)
    R(
        replay(
            w,
            dict(name="Bo Chen"),
            dict(name="Cy Dunn"),
            dict(name="Di Evans"),
            timeout=3,
            secrets={"password": "firstpw1", "password_2": "secondpw2"},
        )
    )
    print(shop.sql("select name,city from customers"))


SPA = """<!doctype html><body><h1>Invoices</h1><div id=app></div><div id=toast role=status></div><script>
const api=(u,b)=>fetch(u,b&&{method:'POST',headers:{'Content-Type':'application/json'},body:JSON.stringify(b)}).then(r=>r.json());
async function list(){const all=await api('/api/invoices');
app.innerHTML='<button onclick=form()>Create invoice</button><table><thead><tr><th>No.<th>Ref<th>Client<th>Total</thead><tbody>'+all.map(i=>`<tr><td>${i.number}<td>${i.ref}<td>${i.client}<td>${i.lines.length}`).join('')+'</table>'}
function form(){toast.textContent='';app.innerHTML='<label>Ref <input id=ref></label><label>Client <input id=client></label><div id=ls></div><button onclick=add()>+ Add item</button><button onclick=send()>Submit</button>'}
function add(){ls.insertAdjacentHTML('beforeend','<div class=line><input placeholder=Description class=d><input placeholder=Qty type=number value=1 class=q><input placeholder=Price class=p><button onclick=this.parentNode.remove()>Remove</button></div>')}
async function send(){const r=await api('/api/invoices',{ref:ref.value,client:client.value,lines:[...ls.children].map(l=>({text:l.querySelector('.d').value,qty:+l.querySelector('.q').value,price:l.querySelector('.p').value}))});await list();toast.textContent=`Invoice ${r.number} created`}
list()</script>"""


def test_spa(site, show, replay, person):
    db = [
        dict(id=1, number="INV-0001", ref="R-1", client="Acme", lines=[dict(text="Old", qty=1, price="2.00")]),
        dict(id=2, number="INV-0002", ref="R-2", client="Zed", lines=[]),
    ]
    site["/"] = SPA
    site["/api/invoices"] = lambda c: db

    def post(c):
        db.append(dict(c.data, id=len(db) + 1, number=f"INV-{len(db) + 1:04}"))
        return Answer(db[-1], 201)

    site["POST /api/invoices"] = post

    def task(page):
        page.get_by_text("Create invoice").click()
        page.get_by_label("Ref").fill("R-77")
        page.get_by_label("Client").fill("Globex")
        for d, q, p in ("Design work", "3", "40.00"), ("Hosting", "2", "9.50"):
            page.get_by_text("+ Add item").click()
            page.get_by_placeholder("Description").last.fill(d)
            page.get_by_placeholder("Qty").last.fill(q)
            page.get_by_placeholder("Price").last.fill(p)
        page.get_by_text("Submit").click()
        page.get_by_text("created").wait_for()

    w = show(
        "/",
        task,
        dict(ref="R-77", client="Globex", text=["Design work", "Hosting"], qty=["3", "2"], price=["40.00", "9.50"]),
        key=("ref",),
        outputs={"number": "INV-0003"},
    )
    P(w, person)
    L = lambda r, c, t, q, p: dict(ref=r, client=c, text=t, qty=q, price=p)
    R(
        replay(
            w,
            L("R-8", "A", "One", "1", "1.00"),
            L("R-9", "B", "x", "1", "1"),
            L("R-9", "B", "x", "1", "1"),
            L("R-9", "B", "yy", "7", "3.25"),
            L("R-1", "Acme", "Old", "1", "2.00"),
            timeout=3,
        )
    )
    print(db[3:])
