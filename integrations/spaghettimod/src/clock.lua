-- Real time, in milliseconds.

local clock = { SECOND = 1000, MINUTE = 60000, HOUR = 3600000, DAY = 86400000 }

local now, last = 0, 0

-- Unlike the engine's own count, this does not wrap after 24 days.
function clock.now()
  local millis = engine.totalmillis
  now, last = now + (millis - last) % 0x100000000, millis
  return now
end

function clock.since(time) return clock.now() - time end

-- A pause that doubles each time that it is taken.
local Backoff = {}
Backoff.__index = Backoff

function clock.backoff(shortest, longest)
  return setmetatable({ shortest = shortest, longest = longest, pause = 0, since = 0 }, Backoff)
end

function Backoff:take()
  self.pause, self.since = math.min(math.max(2 * self.pause, self.shortest), self.longest), clock.now()
end

function Backoff:reset() self.pause = 0 end
function Backoff:over() return clock.since(self.since) >= self.pause end

return clock
