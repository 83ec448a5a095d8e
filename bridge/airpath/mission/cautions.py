"""Warnings about items, kept to one for each kind of fault however long the mission is."""

_NAMED = 3


class Cautions:
    def __init__(self) -> None:
        self._by_topic: dict[object, dict[str, str]] = {}

    def add(self, topic: object, label: str, text: str) -> None:
        """`text` follows the item's `label`."""
        self._by_topic.setdefault(topic, {}).setdefault(label, text)

    def texts(self) -> list[str]:
        texts = []
        for (label, text), *others in (found.items() for found in self._by_topic.values()):
            named = ", ".join(other for other, _ in others[:_NAMED])
            more = f" and {len(others) - _NAMED} more" if others[_NAMED:] else ""
            texts.append(f"{label} {text}" + (f" (likewise {named}{more})" if others else ""))
        return texts
