-- While a VTOL landing descends, keep moving its spot to where the beacon is seen.
local PERIOD_MS = 100

local function steer()
  -- Read first: ArduPilot refuses the move if its spot has changed since.
  local spot = vehicle:get_target_location()
  local beacon = precland:target_acquired() and precland:get_target_location()
  if spot and beacon and quadplane:in_vtol_land_descent() then
    local moved = spot:copy()
    moved:lat(beacon:lat())
    moved:lng(beacon:lng())
    vehicle:update_target_location(spot, moved)
  end
  return steer, PERIOD_MS
end

return steer, PERIOD_MS
