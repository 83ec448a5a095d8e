"""Each phase's colour, in the plots, the 3D view and the KML alike."""

PHASE_COLOURS = {
    "ground": "#9aa3ad",
    "hover": "#7a5bb5",
    "climb": "#2a8c5a",
    "transition": "#d9730d",
    "cruise": "#1f6fb2",
    "turn": "#0e9aa7",
    "descent": "#a68a00",
    "landing": "#b5384b",
}
OTHER_COLOUR = "#ff4fa3"
"""Of a flight that is laid over another."""
PHASE_CODES = {name: code for code, name in enumerate(PHASE_COLOURS)}
