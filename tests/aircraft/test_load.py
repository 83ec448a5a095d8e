import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airpath.aircraft import AircraftSpec, load_aircraft, resolve
from airpath.aircraft.builders import BUILDER_KEYS
from airpath.core.errors import InputError
from conftest import ROOT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[wing]\ncd_0 = 1", r"mine.toml, line 3: wing.cd_0: unknown key; did you mean cd0\?"),
        ("[mass.part.nose]", r"mass.part: unknown key; did you mean parts\?"),
        ("[wing.stall]\nclmax = 1", r"line 3: wing.stall.clmax: .*did you mean cl_max\?"),
        ("[wing]\nspan_m = 1400", "line 3: wing.span_m: .* 1400 mm is 1.4"),
        ("[tailsitter]", "a tailsitter stands on feet that are aft of its CG"),
        ("[tilt]\nrate_deg_s = 40", r"tilt: unknown key; did you mean tilts\?"),
        ("[tilts.left]\nrotors = [5]\nlow_deg = 0\nhigh_deg = 90", "there is no rotor 5"),
        ("[tilts.left]\nrotors = [1]\nlow_deg = 9\nhigh_deg = 90", "must include the hover"),
        ('[lateral]\nuse = "tipfins"', r"did you mean tip_fins\?"),
        ('[wing]\npoints_file = "none.csv"', "none.csv: No such file"),
        ("[mass]\nixz_kg_m2 = 1e300", "ixz_kg_m2 is too large"),
        ("[gear]\nstiffness_n_m = 1e-300", "line 3: gear.stiffness_n_m: should be greater"),
        ("[controls]\ncm_elevator = 1e-300", "line 3: controls.cm_elevator: should be greater"),
        ("wing = 3", "wing: should be a valid dictionary"),
    ],
)
def test_a_mistake_is_named(variant, text, message):
    with pytest.raises(InputError, match=message):
        variant(text)


def test_a_mistake_in_a_base_names_the_base(variant, write):
    write("base.toml", 'extends = "terrahawk-keel"\n[wing]\noswald = 7')
    with pytest.raises(InputError, match=r"base\.toml, line 3: wing\.oswald"):
        variant("[wing]\ncd0 = 0.02", extends="base.toml")


def test_a_cycle_is_refused(variant, write):
    write("base.toml", 'extends = "mine.toml"')
    with pytest.raises(InputError, match="extends itself"):
        variant("", extends="base.toml")


def test_a_variant_swaps_the_lateral_set_and_may_override_one_term(variant):
    assert load_aircraft("terrahawk-keel").lateral.cy_beta == -0.16
    lateral = variant("[lateral]\ncn_beta = 0.03", extends="terrahawk-original").lateral
    assert (lateral.cy_beta, lateral.cn_beta) == (-0.14, 0.03)


def test_a_data_file_lies_beside_the_file_that_names_it(variant, write, tmp_path):
    (tmp_path / "base").mkdir()
    write("base/cell.csv", "charge,voltage\n0,3\n1,4\n")
    write("base/pack.toml", 'extends = "terrahawk-keel"\n[battery]\ncell_file = "cell.csv"')
    assert variant("", extends="base/pack.toml").battery.cell_v == ((0, 3), (1, 4))


def test_a_stored_aircraft_needs_none_of_its_data_files(variant, write):
    polar = write("polar.csv", "alpha,CL,CD,Cm\n0,.1,.03,0\n6,.5,.045,-.04\n12,.8,.08,-.1\n")
    spec = variant('[wing]\npoints_file = "polar.csv"\nfly_points = true')
    stored = json.dumps(spec.model_dump())
    polar.unlink()
    assert resolve(AircraftSpec.model_validate(json.loads(stored))) == resolve(spec)


def test_the_reference_names_every_key():
    def keys(schema):
        for table in (schema, *schema["$defs"].values()):
            yield from table["properties"]

    page = (ROOT / "docs" / "aircraft.md").read_text()
    builders = [key for _, section in BUILDER_KEYS.values() for key in section]
    every = [*keys(AircraftSpec.model_json_schema()), *builders]
    assert [key for key in every if f"{key}`" not in page and f"{key}]" not in page] == []


KEYS = [f"{section}.{key}" for section, (_, keys) in BUILDER_KEYS.items() for key in keys]
LEAVES = (
    st.floats() | st.integers(-3, 3) | st.booleans() | st.sampled_from(["", "9x6", "keel", "."])
)
NAMES = st.sampled_from(["mass_kg", "station_m", "cl_max", "eas_m_s", "keel", "size_m"])
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner), max_leaves=5
)


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value)


@settings(max_examples=80)
@given(st.sampled_from(KEYS), VALUES)
def test_any_value_of_a_builder_loads_or_is_refused_by_file(tmp_path_factory, key, value):
    folder = tmp_path_factory.getbasetemp()
    (folder / "any.toml").write_text(f'extends = "terrahawk-keel"\n{key} = {as_toml(value)}')
    try:
        assert load_aircraft(folder / "any.toml").name == "any"
    except InputError as error:
        assert str(folder) in str(error)
