"""A user's JSBSim files: what is read, what is never opened, and what is said of a bad one."""

import itertools
import json
import os
import random
import select
import socket
from contextlib import ExitStack, suppress
from xml.etree import ElementTree

import jsbsim
import pytest

from airpath import InputError
from airpath.aircraft.jsbsim_files import MAX_BYTES, gather, made_safe
from airpath.aircraft.load import load_any_aircraft, stored_aircraft
from airpath.campaign.inputs import InputFiles
from airpath.core.confine import confined_to
from airpath.physics.imported import survey, trial
from airpath.physics.imported.resolve import resolve_any
from physics.own_model import FILES, run, set_up, write


class Outside:
    """Loopback listeners and a folder, and the XML that would reach them."""

    def __init__(self, stack, folder):
        self.folder = folder
        folder.mkdir()
        self.udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        self.udp.bind(("127.0.0.1", 0))
        self.tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.outputs = "".join(
            f'<output name="127.0.0.1" type="SOCKET" protocol="{kind}" '
            f'port="{listener.getsockname()[1]}" rate="100"><rates>ON</rates></output>'
            for kind, listener in (("UDP", self.udp), ("TCP", self.tcp))
        )
        self.outputs += f'<output name="{folder}/a.csv" type="CSV"><rates>ON</rates></output>'

    def reached(self):
        ready, _, _ = select.select([self.udp, self.tcp], [], [], 0)
        return len(ready) + len(list(self.folder.iterdir()))


@pytest.fixture
def outside(tmp_path):
    with ExitStack() as stack:
        yield Outside(stack, tmp_path / "outside")


def with_more(xml):
    return lambda _, text: text.replace("<!--MORE-->", xml)


def test_jsbsim_by_itself_does_reach_them(tmp_path, outside):
    write(tmp_path, change=with_more(outside.outputs))
    fdm = jsbsim.FGFDMExec(str(tmp_path))
    assert fdm.load_model_with_paths("trainer", *[str(tmp_path)] * 3) and fdm.run_ic()
    assert outside.reached() == 3


def open_files():
    return len(os.listdir("/dev/fd"))  # noqa: PTH208


def test_no_socket_or_file_is_opened_from_any_depth(tmp_path, outside, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "log.xml").write_text(f'<output name="{outside.folder}/b.csv" type="CSV"/>')
    more = f'{outside.outputs}<output file="{tmp_path}/log.xml"/><input port="{port}"/>'
    state_file = (
        '<pure_gain name="fcs/dump"><input>gear/num-units</input>'
        "<output>simulation/write-state-file</output></pure_gain>"
    )

    def change(name, text):
        if name == "trainer.xml":  # This one arrives through an entity.
            text = text.replace("<fdm_c", f"<!DOCTYPE x [<!ENTITY log '{more}'>]><fdm_c")
        text = text.replace("<!--CHANNEL-->", state_file)
        return text.replace("<!--MORE-->", "&log;" if name == "trainer.xml" else more)

    monkeypatch.chdir(outside.folder)
    setup = set_up(write(tmp_path, change=change))
    before, physics = open_files(), setup.new_physics()
    assert run(physics, 0.4, elevator=1750).elevon_deg > 8, "a channel's <output> still works"
    assert not outside.reached() and open_files() == before
    assert not physics.body._fdm["simulation/write-state-file"]
    socket.create_server(("127.0.0.1", port)).close()
    assert "<input> at motor.xml, line 2" in setup.warnings[0]


def test_a_stored_model_is_not_trusted_either(tmp_path, outside):
    stored = json.loads(load_any_aircraft(write(tmp_path)).model_dump_json(exclude_none=True))
    files = stored["jsbsim"]["files"]
    files["trainer.xml"] = files["trainer.xml"].replace("</fdm_c", f"{outside.outputs}</fdm_c")
    resolve_any(stored_aircraft(stored, "run.json"))
    assert not outside.reached()
    files["trainer.xml"] = files["trainer.xml"].replace("aero.xml", f"{tmp_path}/trainer/aero.xml")
    with pytest.raises(InputError, match="Could not open file"):
        resolve_any(stored_aircraft(stored, "run.json"))
    files["../up.xml"] = "<system/>"
    with pytest.raises(InputError, match=r"up\.xml"):
        stored_aircraft(stored, "run.json")


def test_a_campaign_carries_the_whole_model(tmp_path):
    setup = set_up(write(tmp_path / "first"))
    table, files = InputFiles().pack(setup.scenario)
    (tmp_path / "first").rename(tmp_path / "gone")
    (packed := tmp_path / "packed.toml").write_bytes(files[table["aircraft"]])
    assert load_any_aircraft(packed) == setup.aircraft


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('file="controls"', 'file="gone"', r"trainer.xml, line \d+: Could not open file: gone"),
        ("aero/beta-rad", "aero/betta", "JSBSim cannot load trainer.xml: .*aero/betta"),
        ('"WATTS"', '"COWS"', 'motor.xml, line 2: .*"COWS"'),
        ("</chord>", "</cord>", "trainer.xml, line 5: XML parse error: mismatched tag"),
        ("<!--MORE-->", '<child name="bomb"/>', "<child> models are not supported"),
        ("fdm_config", "PropertyList", "not a JSBSim aircraft"),
        ("<!--MORE-->", "<a>" * 200, "nested deeper"),
        ("<x>0.1</x>", "<x>0.6</x>", "does not come to rest upright"),
        # Each of these crashes or hangs JSBSim itself.
        (">LEFT<", ">left<", "trainer.xml, line 11: <brake_group> must be one of LEFT.*'left'"),
        ('"KG">5.0<', '"KG">0<', "trainer.xml weighs nothing"),
        ("<ixx>0.0005<", "<ixx>0,0005<", "JSBSim cannot load trainer.xml: "),
        ('"C_POWER"', '"C_POWR"', "JSBSim cannot load trainer.xml: "),
    ],
)
def test_a_bad_model_is_refused_with_its_cause(tmp_path, capfd, old, new, said):
    with pytest.raises(InputError, match=said):
        set_up(write(tmp_path, change=lambda _, text: text.replace(old, new)))
    assert capfd.readouterr().out == ""


def test_a_model_that_never_finishes_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "LIMIT_S", 0.05)
    monkeypatch.setattr(survey, "parked", lambda *_: sum(itertools.count()))
    with pytest.raises(InputError, match=r"still running after 0\.05 s"):
        set_up(write(tmp_path))


def test_a_model_with_any_element_left_out_loads_or_is_refused(tmp_path):
    rng = random.Random(2)
    for name in [*FILES] * 2:
        root = ElementTree.fromstring(FILES[name])
        parent, child = rng.choice([(one, child) for one in root.iter() for child in one])
        parent.remove(child)
        aircraft = write(tmp_path)
        (tmp_path / "trainer" / name).write_bytes(ElementTree.tostring(root))
        with suppress(InputError):
            assert resolve_any(load_any_aircraft(aircraft)).mass_kg == pytest.approx(5)


def test_limits_and_unknown_names(tmp_path):
    write(tmp_path, change=with_more(" " * (MAX_BYTES // 4)))
    with pytest.raises(InputError, match="over the limit of 8 MB"):
        gather("trainer", tmp_path)
    with pytest.raises(InputError, match="did you mean J3Cub"):
        gather("j3cub", tmp_path)


def test_a_confined_request_reads_only_its_folder_and_jsbsims(tmp_path):
    inside = tmp_path / "inside"
    write(inside, change=with_more(f'<system file="{tmp_path}/other.xml"/>'))
    with confined_to(inside):
        assert "J3Cub.xml" in gather("J3Cub", inside)["files"]
        with pytest.raises(InputError, match="outside"):
            gather("trainer", inside)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: (
            text.replace('"1.0"?', '"1.0" encoding="ISO-8859-1"?')
            .replace("Made up", "Inventé")
            .encode("latin-1")
        ),
    ],
)
def test_files_as_editors_save_them(tmp_path, saved):
    write(tmp_path / "clean")
    write(tmp_path / "saved", change=lambda _, text: saved(text))
    assert gather("trainer", tmp_path / "saved") == gather("trainer", tmp_path / "clean")


def test_damaged_files_are_refused_or_come_out_safe():
    rng, text, kept = random.Random(1), FILES["trainer.xml"], 0
    pieces = ['<input port="1"/>', '<output file="x"/>', '<a file="../b"/>', "<![CDATA[<output>]]>"]
    ends = [index + 1 for index, letter in enumerate(text) if letter == ">"]
    for _ in range(200):
        at = rng.choice(ends)
        damaged = text[:at] + rng.choice(pieces) + text[at + rng.choice((0, 0, 1, 9)) :]
        try:
            safe = made_safe({"a.xml": damaged}, "a.xml")
        except InputError:
            continue
        kept += 1
        assert not any(word in safe["a.xml"] for word in ("<input", "<output", "../"))
        assert made_safe(safe, "a.xml") == safe
    assert 50 < kept < 200
