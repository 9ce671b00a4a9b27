-- Spawns, shots, frags and flags, which the game reports as they happen.

local fight = {}

local MAXSHOTS, MAXDAMAGE = 100000, 10000000

-- Returns nil between matches. Otherwise the record's clock is right for an event.
local function fighter(witness, cn)
  if witness.match then witness.match:tick() end
  return witness:connectionof(cn)
end

local function isweapon(gun) return gun >= server.GUN_FIST and gun <= server.GUN_PISTOL end

function fight.spawn(witness, cn)
  local c = fighter(witness, cn)
  if c then witness.match:note(c, "spawn %s", c.id) end
end

function fight.count(witness, cn, gun, shots, damage, shotdamage)
  local c = witness:connectionof(cn)
  if not c or not isweapon(gun) then return end
  -- A figure out of range would have the record refused, which a cheat who is losing would like.
  damage, shotdamage = math.max(0, math.min(damage, MAXDAMAGE - c.damage)), math.min(shotdamage, MAXDAMAGE - c.shotdamage)
  local w = c.weapons[gun] or { shots = 0, damage = 0, shotdamage = 0 }
  w.shots, w.damage, w.shotdamage = math.min(w.shots + shots, MAXSHOTS), w.damage + damage, w.shotdamage + shotdamage
  c.weapons[gun], c.damage, c.shotdamage = w, c.damage + damage, c.shotdamage + shotdamage
end

function fight.death(witness, victimcn, killercn, gun, points)
  local victim, killer = fighter(witness, victimcn), witness:connectionof(killercn)
  if not victim or not killer then return end
  victim.deaths, killer.frags = victim.deaths + 1, killer.frags + points
  if killer == victim then victim.weight = victim.weight + 2 -- with the spawn that follows
  elseif points < 0 then killer.teamkills = killer.teamkills + 1
  else witness.archive:fragged(victim, killer) end
  witness.match:note(victim, "death %s %s %d %d", victim.id, killer.id, isweapon(gun) and gun or -1, points)
  witness:lookatscores()
end

-- Only a scoreflag has a count.
function fight.flag(witness, cn, kind, count)
  local c = fighter(witness, cn)
  if not c then return end
  c.flags, c.weight = c.flags + (count or 0), c.weight + 1
  witness.match:note(c, count and "%s %s %d" or "%s %s", kind, c.id, count)
  witness:lookatscores()
end

return fight
