"""A small JSBSim aircraft, made up for the tests, whose answers can be worked out by hand."""

from airpath import load_scenario
from airpath.flight.setup import Setup

MASS_KG, AREA_M2, SPAN_M, POWER_W = 5.0, 0.8, 2.0, 300.0
ROLL_POWER, ROLL_DAMPING, ROLLING_FRICTION, STALL_RAD = 0.05, -0.4, 0.05, 0.26


def place(x, y, z, name=""):
    return f'<location name="{name}" unit="M"><x>{x}</x><y>{y}</y><z>{z}</z></location>'


def contact(name, x, y, z, kind="BOGEY", damping=120):
    return f"""<contact type="{kind}" name="{name}">{place(x, y, z)}
      <static_friction>0.8</static_friction><dynamic_friction>0.5</dynamic_friction>
      <rolling_friction>{ROLLING_FRICTION}</rolling_friction><brake_group>LEFT</brake_group>
      <spring_coeff unit="N/M">2000</spring_coeff>
      <damping_coeff unit="N/M/SEC">{damping}</damping_coeff></contact>"""


def axis(name, *terms):
    """Each term is a list of factors, to go with the dynamic pressure and the area."""

    def factor(one):
        kind = "property" if isinstance(one, str) else "value"
        return one if str(one).startswith("<") else f"<{kind}>{one}</{kind}>"

    return "".join(
        [
            f'<axis name="{name}">',
            *(
                f'\n<function name="aero/{name}{number}"><product>'
                f"{''.join(map(factor, ('aero/qbar-area', *term)))}</product></function>"
                for number, term in enumerate(terms)
            ),
            "</axis>",
        ]
    )


B, C = "metrics/bw-ft", "metrics/cbarw-ft"
LIFT = f"""<table><independentVar>aero/alpha-rad</independentVar><tableData>
  -0.2 -0.8  <!-- A comment
  in a table. -->
  {STALL_RAD} 1.4
  0.6 0.7
</tableData></table>"""
FILES = {
    "trainer.xml": f"""<?xml version="1.0"?>
<fdm_config name="trainer" version="2.0" release="BETA">
  <!-- Made up. -->
  <metrics><wingarea unit="M2">{AREA_M2}</wingarea><wingspan unit="M">{SPAN_M}</wingspan>
    <chord unit="M">0.4</chord>{place(0.5, 0, 0.1, "AERORP")}{place(0, 0, 1, "EYEPOINT")}</metrics>
  <mass_balance><ixx unit="KG*M2">0.6</ixx><iyy unit="KG*M2">0.6</iyy><izz unit="KG*M2">1.1</izz>
    <emptywt unit="KG">{MASS_KG}</emptywt>{place(0.5, 0, 0.1, "CG")}</mass_balance>
  <ground_reactions>
    {contact("NOSE", 0.1, 0, -0.1)}
    {contact("LEFT", 0.7, -0.3, -0.1)}
    {contact("RIGHT", 0.7, 0.3, -0.1)}
    {contact("RIGHT_TIP", 0.5, 1, 0.1, "STRUCTURE")}
  </ground_reactions>
  <propulsion file="power"/>
  <system file="controls"/>
  <aerodynamics file="aero.xml"/>
  <!--MORE-->
</fdm_config>
""",
    "power.xml": f"""<propulsion><engine file="motor">
  <thruster file="fan">{place(0.5, 0, 0.1)}</thruster></engine><!--MORE--></propulsion>""",
    "Engines/motor.xml": f"""<electric_engine name="motor">
  <power unit="WATTS">{POWER_W}</power><!--MORE--></electric_engine>""",
    "Engines/fan.xml": """<propeller name="fan"><ixx>0.0005</ixx><diameter unit="M">0.3</diameter>
  <table name="C_THRUST" type="internal"><tableData>0 0.1\n1 0</tableData></table>
  <table name="C_POWER" type="internal"><tableData>0 0.05\n1 0.03</tableData></table>
</propeller>""",
    "Systems/controls.xml": """<system name="controls"><channel name="pitch">
  <pure_gain name="fcs/elevator-gain"><input>fcs/elevator-cmd-norm</input><gain>0.3</gain>
    <output>fcs/elevator-pos-rad</output></pure_gain><!--CHANNEL-->
</channel><!--MORE--></system>""",
    "aero.xml": "\n".join(
        [
            "<aerodynamics>",
            axis("LIFT", [LIFT]),
            axis("DRAG", [0.04]),
            axis(
                "ROLL",
                [B, "fcs/aileron-cmd-norm", ROLL_POWER],
                [B, "aero/bi2vel", "velocities/p-aero-rad_sec", ROLL_DAMPING],
            ),
            axis("PITCH", [C, "aero/alpha-rad", -0.6], [C, "fcs/elevator-pos-rad", -0.5]),
            axis("YAW", [B, "aero/beta-rad", 0.1], [B, "fcs/rudder-cmd-norm", -0.02]),
            "<!--MORE--></aerodynamics>",
        ]
    ),
}


def write(folder, toml="", change=lambda name, text: text):
    """The model, and an aircraft file that names it. `toml` follows `model` in `[jsbsim]`."""
    for name, text in FILES.items():
        path = folder / "trainer" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = change(name, text)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    aircraft = folder / "mine.toml"
    aircraft.write_text(f'format = 2\ncruise_eas_m_s = 15\n[jsbsim]\nmodel = "trainer"\n{toml}')
    return aircraft


def set_up(aircraft, **options):
    return Setup.of(load_scenario(aircraft=str(aircraft), **{"home": "-35.36,149.16,0"} | options))


def run(physics, seconds, aileron=1500, elevator=1500, throttle=1000):
    for _ in range(round(seconds * 25)):
        for _ in range(25):
            physics.step([aileron, elevator, throttle, 1500, *[1000] * 12])
        truth = physics.truth()
    return truth
