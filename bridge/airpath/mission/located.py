"""The commands that hold latitude and longitude where others hold plain numbers."""

from airpath.mission.commands import FENCES, PLACES, Command

LOCATED = {
    *PLACES,
    *FENCES,
    Command.NAV_RALLY_POINT,
    Command.NAV_CONTINUE_AND_CHANGE_ALT,
    Command.DO_SET_HOME,
    Command.DO_LAND_START,
    Command.DO_RETURN_PATH_START,
    Command.DO_GO_AROUND,
    Command.DO_SET_ROI,
    Command.DO_SET_ROI_LOCATION,
}
