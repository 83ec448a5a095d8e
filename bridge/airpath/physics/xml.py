"""Small builders for JSBSim's XML."""

from xml.etree.ElementTree import Element

from airpath.aircraft.tables import Table
from airpath.core.frames import Vec3

Term = Element | str | float
"""An element, a property's name, or a number."""


def tag(kind: str, *content: Element | str | float, **attributes: str) -> Element:
    element = Element(kind, attributes)
    for part in content:
        if isinstance(part, Element):
            element.append(part)
        else:
            element.text = part if isinstance(part, str) else repr(float(part))
    return element


def op(kind: str, *terms: Term) -> Element:
    """A JSBSim operator such as `sum` or `product`."""
    wrapped = [
        term if isinstance(term, Element) else tag("p" if isinstance(term, str) else "v", term)
        for term in terms
    ]
    return wrapped[0] if kind in ("sum", "product") and len(terms) == 1 else tag(kind, *wrapped)


def total(*terms: Term) -> Element:
    return op("sum", *terms or (0.0,))


def product(*terms: Term) -> Element:
    return op("product", *terms)


def function(name: str, term: Term) -> Element:
    return tag("function", total(term), name=name)


def lookup(table: Table, independent: str) -> Element:
    rows = "".join(f"\n{x:.12g} {y:.12g}" for x, y in zip(table.x, table.y, strict=True))
    return tag("table", tag("independentVar", independent), tag("tableData", rows + "\n"))


def location(body_m: Vec3, **attributes: str) -> Element:
    """A point in body axes from the CG, in JSBSim's structural axes: aft, right, up."""
    x, y, z = body_m
    return tag("location", tag("x", -x), tag("y", y), tag("z", -z), unit="M", **attributes)
