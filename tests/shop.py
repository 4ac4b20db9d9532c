"""A small shop's back office on SQLite: customers, their payments and statements, and orders with lines."""

import contextlib
import sqlite3
from html import escape

from website import Answer, redirect

from surefoot.workflow import sources

_SCHEMA = """
create table customers (id integer primary key, number text, name text, email text default '', city text default '',
    tier text default '', vat text default '', status text default 'Open', balance text default '0.00');
create table payments (id integer primary key, customer_id integer references customers, day text, amount text);
create table orders (id integer primary key, reference text, buyer text);
create table order_lines (id integer primary key, order_id integer references orders, item text, quantity integer);
insert into customers values
    (41, 'C-1041', 'Ada Byrne', 'ada@example.com', 'Leeds', 'Gold', '', 'Open', '120.50'),
    (42, 'C-1042', 'Bo Chen', 'bo@example.com', 'York', 'Silver', '', 'Open', '75.00'),
    (43, 'C-1043', 'Cy Dunn', 'cy@example.com', 'Hull', 'Bronze', '', 'Closed', '9.99'),
    (44, 'C-1044', 'Di Evans', 'di@example.com', 'Bath', 'Gold', '', 'Open', '1,310.00'),
    (45, 'C-1045', 'Jo Twin', 'jo1@example.com', 'Ely', 'Gold', '', 'Open', '1.00'),
    (46, 'C-1046', 'Jo Twin', 'jo2@example.com', 'Rye', 'Gold', '', 'Open', '2.00');
insert into payments values (1, 41, '2026-01-05', '10.00'), (2, 41, '2026-02-05', '20.00'),
    (3, 42, '2026-03-07', '31.00'), (4, 42, '2026-04-07', '32.00'), (5, 42, '2026-05-07', '33.00');
insert into orders values (70, 'PO-1', 'Ada Byrne'), (71, 'PO-2', 'Bo Chen');
insert into order_lines values (1, 70, 'Hinge', 4), (2, 71, 'Latch', 6);
"""
_FIELDS = ("name", "email", "city", "tier", "vat")
ITEMS = ("Bolt", "Nut", "Washer", "Hinge", "Latch")


def _table(titles, rows):
    head = "".join(f"<th>{title}</th>" for title in titles)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _select(name, options, chosen="", more=""):
    items = "".join(f"<option{' selected' * (each == chosen)}>{each}</option>" for each in ("", *options))
    return f"<select name={name} {more}>{items}</select>"


def _page(title, body, notice=""):
    said = f"<p role=status>{escape(notice)}</p>" if notice else ""
    menu = "<nav><a href=/customers>Customers</a> <a href=/orders>Orders</a></nav>"
    style = "<style>body {font: 16px sans-serif} dl {display: grid; grid: auto-flow 2em / 6em auto} dt {color: #777}"
    style += " td, th {padding: 6px 16px; text-align: left}</style>"
    return f"<!doctype html><title>Shop</title>{style}{menu}<main>{said}<h1>{escape(title)}</h1>{body}</main>"


class Shop:
    """`before_write` gets each write's fields, and may change them. `after_write` may replace the answer."""

    def __init__(self, site, store):
        self.site, self.store, self.source = site, store, store.source
        self.before_write, self.after_write = lambda data: data, lambda: None
        self.statement = lambda customer: f"%PDF-1.4 statement of {customer['name']}"
        self.form_script, self.posts, self._notice = "", 0, ""
        store(_SCHEMA)
        site["/customers"], site["/customers/*"] = self._customers, self._customer
        site["/orders"], site["/orders/*"] = self._orders, self._order
        site["POST /customers/*"], site["POST /orders/*"] = map(self._writing, (self._save_customer, self._save_order))

    def sql(self, query, *values):
        with contextlib.closing(sqlite3.connect(sources.sqlite_file(self.store.url))) as connection, connection:
            connection.execute("pragma synchronous = off")
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(query, values)]

    def named(self, name):
        return self.sql("select * from customers where name = ?", name)

    def lines_of(self, reference):
        query = "select item, quantity from order_lines l join orders o on o.id = order_id where reference = ?"
        return [(line["item"], str(line["quantity"])) for line in self.sql(query + " order by l.id", reference)]

    def _writing(self, save):
        def answer(call):
            self.posts += 1
            saved = save(call.path.split("/")[2:], self.before_write(dict(call.data)))
            return self.after_write() or saved

        return answer

    def _show(self, title, body):
        notice, self._notice = self._notice, ""
        return _page(title, body, notice)

    def _customers(self, call):
        found = self.sql("select * from customers where name like ?", f"%{call.query.get('q', '')}%")
        rows = [
            (
                f"<a href=/customers/{each['id']}>{escape(each['name'])}</a>",
                each["number"],
                each["city"],
                each["status"],
            )
            for each in found
        ]
        search = "<form><label>Search <input name=q></label><button>Find</button></form>"
        listing = _table(("Name", "Number", "City", "Status"), rows) if rows else "<p>No customers found.</p>"
        return self._show("Customers", f"{search}<a href=/customers/new>New customer</a>{listing}")

    def _customer(self, call):
        key, *rest = call.path.split("/")[2:]
        if key == "new":
            return self._show("New customer", self._customer_form(dict.fromkeys(_FIELDS, "")))
        (customer,) = self.sql("select * from customers where id = ?", key)
        if rest == ["edit"]:
            return self._show(f"Edit {customer['name']}", self._customer_form(customer))
        if rest == ["statement"]:
            named = f'attachment; filename="statement-{customer["number"]}.pdf"'
            return Answer(
                self.statement(customer), 200, {"Content-Type": "application/pdf", "Content-Disposition": named}
            )
        titles = ("Number", "Email", "City", "Tier", "VAT", "Status", "Balance")
        facts = "".join(f"<dt>{title}</dt><dd>{escape(customer[title.lower()])}</dd>" for title in titles)
        payments = self.sql("select day, amount from payments where customer_id = ?", key)
        paid = "<h2>Payments</h2>" + _table(("Day", "Amount"), (each.values() for each in payments))
        links = f"<a href=/customers/{key}/edit>Edit</a> <a href=/customers/{key}/statement>Statement</a>"
        return self._show(customer["name"], f"<dl>{facts}</dl>{links}{paid}")

    def _customer_form(self, customer):
        boxes = "".join(
            f'<p><label>{name.title()} <input name={name} value="{escape(customer[name])}"></label></p>'
            for name in _FIELDS[:3]
        )
        shows_vat = "onchange=\"tax.hidden = this.value != 'Trade'\""
        tier = _select("tier", ("Gold", "Silver", "Bronze", "Trade"), customer["tier"], f"id=tier {shows_vat}")
        hidden = "hidden" * (customer["tier"] != "Trade")
        vat = f'<p id=tax {hidden}><label>VAT <input name=vat value="{customer["vat"]}"></label></p>'
        return f"<form method=post>{boxes}<p><label for=tier>Tier</label> {tier}</p>{vat}<button>Save</button></form>"

    def _save_customer(self, path, data):
        key = path[0]
        if key == "new":
            key = self.sql("insert into customers (name) values ('') returning id")[0]["id"]
            self.sql("update customers set number = ? where id = ?", f"C-{1000 + key}", key)
        self.sql(
            f"update customers set ({', '.join(_FIELDS)}) = (?, ?, ?, ?, ?) where id = ?", *map(data.get, _FIELDS), key
        )
        self._notice = "The customer was saved."
        return redirect(f"/customers/{key}")

    def _orders(self, _):
        rows = [
            (f"<a href=/orders/{each['id']}>{escape(each['reference'])}</a>", escape(each["buyer"]))
            for each in self.sql("select * from orders")
        ]
        links = "<a href=/orders/new>New order</a> <a href=/orders/draft>New draft</a>"
        return self._show("Orders", links + _table(("Reference", "Buyer"), rows))

    def _order(self, call):
        key = call.path.split("/")[2]
        head = "<p><label>Reference <input name=reference></label></p><p><label>Buyer <input name=buyer></label></p>"
        if key == "draft":
            return self._show("New draft", f"<form method=post>{head}<button>Create</button></form>")
        if key == "new":
            line = f"<tr><td>{_select('item-#', ITEMS)}</td><td><input name=quantity-#></td></tr>"
            script = f"""const add = () =>
                lines.insertAdjacentHTML("beforeend", `{line}`.replaceAll("#", lines.rows.length));
                add(); {self.form_script}"""
            table = "<table><thead><tr><th>Item</th><th>Quantity</th></tr></thead><tbody id=lines></tbody></table>"
            buttons = "<button type=button onclick=add()>Add line</button> <button>Save</button>"
            return self._show("New order", f"<form method=post>{head}{table}{buttons}</form><script>{script}</script>")
        (order,) = self.sql("select * from orders where id = ?", key)
        lines = self.sql("select item, quantity from order_lines where order_id = ?", key)
        boxes = f"<label for=item>Item</label> {_select('item', ITEMS, more='id=item')}"
        boxes += "<label>Quantity <input name=quantity></label>"
        form = f"<form method=post action=/orders/{key}/lines>{boxes}<button>Add</button></form>"
        table = _table(("Item", "Quantity"), (each.values() for each in lines))
        return self._show(
            f"Order {order['reference']}", f"<dl><dt>Buyer</dt><dd>{order['buyer']}</dd></dl>{table}{form}"
        )

    def _save_order(self, path, data):
        key = path[0]
        if key in ("new", "draft"):
            query = "insert into orders (reference, buyer) values (?, ?) returning id"
            key = self.sql(query, data["reference"], data["buyer"])[0]["id"]
        for name in (name for name in data if name.startswith("item") and data[name]):
            query = "insert into order_lines (order_id, item, quantity) values (?, ?, ?)"
            self.sql(query, key, data[name], data[name.replace("item", "quantity")])
        self._notice = "The order was saved."
        return redirect(f"/orders/{key}")


def search(page, text):
    page.get_by_label("Search").fill(text)
    page.get_by_role("button", name="Find").click()
    page.wait_for_url("**/customers?q=*")


def open_record(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    page.get_by_role("heading", name=name).wait_for()


def enter(page, **fields):
    """By label, in the last control that has it."""
    for label, value in fields.items():
        control = page.locator(f"[name^={label}]").last
        if label in ("tier", "item"):
            control.select_option(value)
        else:
            control.click()
            control.fill(value)


def save(page, button="Save"):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()
    page.get_by_role("status").wait_for()
