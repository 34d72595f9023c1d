"""A visitor who finds every link and form by reading the pages, and so has a good request for each
route to start from."""

import json
from collections import defaultdict
from html.parser import HTMLParser
from io import BytesIO
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from werkzeug.exceptions import HTTPException

from tests.support.htmx import HTMX

VISITS_TO_A_ROUTE = 3
FILE_NAME = "=1+1<img src=x>.txt"


class Visit(NamedTuple):
    method: str
    path: str
    fields: tuple[tuple[str, str | bytes], ...] = ()  # bytes are sent as a file
    htmx: bool = False

    def send(self, client):
        fields = defaultdict(list)
        for name, text in self.fields:
            fields[name].append((BytesIO(text), FILE_NAME) if isinstance(text, bytes) else text)
        where = {"query_string" if self.method == "GET" else "data": fields}
        headers = HTMX if self.htmx else {}
        return client.open(self.path, method=self.method, headers=headers, **where)

    def with_field(self, name, value):
        """Its first value, if it has several."""
        fields = list(self.fields)
        place = next((n for n, (key, _) in enumerate(fields) if key == name), len(fields))
        fields[place : place + 1] = [] if value is None else [(name, value)]
        return self._replace(fields=tuple(fields))


class Offers(HTMLParser):
    """The requests that a page can make."""

    def __init__(self, path, html):
        super().__init__()
        self.path, self.found, self.form, self.menu = path, [], [], None
        self.form_target = None
        self.feed(html)

    def __iter__(self):
        for method, address, htmx, form, own in self.found:
            parts = urlsplit(urljoin(self.path, address))
            fields = {**dict(parse_qsl(parts.query)), **own}
            listed = [pair for pair in form if pair[0] not in own]
            if method != "DIALOG" and not parts.scheme and not address.startswith("#"):
                yield Visit(method, unquote(parts.path), (*fields.items(), *listed), htmx)

    def handle_starttag(self, tag, pairs):
        attributes = {name: value or "" for name, value in pairs}
        name, value = attributes.get("name"), attributes.get("value", "")
        own = {key: str(text) for key, text in json.loads(attributes.get("hx-vals", "{}")).items()}
        target = self._target(tag, attributes)
        if tag == "form":
            self.form, self.form_target = [], target
        elif tag == "button" and name:
            own[name], target = value, target or self.form_target
        elif tag == "input" and name and attributes.get("type") != "file":
            if attributes.get("type") not in ("radio", "checkbox") or "checked" in attributes:
                self.form.append((name, value))
        elif tag in ("select", "datalist"):
            self.menu = [name, True]
        elif tag == "option" and self.menu[0] and (self.menu[1] or "selected" in attributes):
            self.form[len(self.form) - (not self.menu[1]) :] = [(self.menu[0], value)]
            self.menu[1] = False
        elif tag == "textarea" and name:
            self.form.append((name, ""))
        if target:
            self.found.append((*target, () if tag == "a" else self.form, own))

    def handle_endtag(self, tag):
        if tag == "form":
            self.form, self.form_target = [], None

    def _target(self, tag, attributes):
        for method in ("get", "post"):
            if f"hx-{method}" in attributes:
                return method.upper(), attributes[f"hx-{method}"], True
        if "formaction" in attributes:
            method = attributes.get("formmethod") or (self.form_target or ["get"])[0]
            return method.upper(), attributes["formaction"], False
        if tag == "form":
            return attributes.get("method", "get").upper(), attributes.get("action", ""), False
        return ("GET", attributes["href"], False) if tag == "a" and "href" in attributes else None


def explore(app, starts, send):
    """The visits that each route, as (rule, method), accepted. `send` makes one visit."""
    routes, accepted = app.url_map.bind("localhost"), defaultdict(list)
    waiting, seen, kinds = list(starts), set(), set()
    for visit in waiting:
        try:
            route = routes.match(visit.path, visit.method, return_rule=True)[0].rule, visit.method
        except HTTPException:
            raise AssertionError(f"A page offers {visit}, which is no route.") from None
        # A new set of fields is worth a visit; so is each view of a run, and each kind of file.
        names = frozenset(name for name, _ in visit.fields)
        kind = route, names, dict(visit.fields).get("view"), visit.path.partition(".")[2]
        is_known = kind in kinds and len(accepted[route]) >= VISITS_TO_A_ROUTE
        if visit in seen or is_known:
            continue
        response = send(visit)
        seen.add(visit)
        if response.status_code < 400:
            accepted[route].append(visit)
            kinds.add(kind)
        if onward := response.headers.get("HX-Redirect") or response.location:
            waiting += Offers(visit.path, f'<a href="{onward}">')
        elif response.mimetype == "text/html" and "Content-Disposition" not in response.headers:
            waiting += Offers(visit.path, response.text)
    return accepted
