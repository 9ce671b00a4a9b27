-- What becomes of a match that has ended.
--
-- It goes to the outbox, unless a map change cut it short. That may be the restart
-- after a warm-up, which only the next match shows, so then it is held back.

local clock, Record = require"stats.clock", require"stats.record"

local REMEMBERED = 4 -- matches whose players can still be told of them
local MAXREMATCHES, REMATCHTIME, HOLDTIME = 4096, 60 * clock.SECOND, 20 * clock.MINUTE

local Archive = {}
Archive.__index = Archive

function Archive.new(outbox) return setmetatable({ outbox = outbox, recent = {} }, Archive) end

function Archive:find(id)
  for _, record in ipairs(self.recent) do if record.id == id then return record end end
end

local function parcel(record, further)
  return { id = record.id, ended = record.endedat or os.time(), body = record:print(true, further) }
end

function Archive:save(record, further) self.outbox:save(parcel(record, further)) end

function Archive:post(record, durable)
  local posted = parcel(record)
  self.outbox:save(posted, durable)
  self.outbox:add(posted)
end

function Archive:release()
  if self.held then self:post(self.held) end
  self.held = nil
end

function Archive:add(record, bymap)
  if record.gametime < Record.START then return end
  self:release()
  if not record:worthsending() then return self.outbox:unsave(record.id) end
  record.endedat = os.time()
  table.insert(self.recent, record)
  if #self.recent > REMEMBERED then table.remove(self.recent, 1) end
  if not bymap or record.gametime >= record.limit / 2 then return self:post(record, true) end
  self.held, self.heldsince, self.rematches, self.rematched = record, clock.now(), 0, {}
  self:save(record, "interrupted")
end

-- Finds a connection of a later match among the held one's players.
function Archive:formerly(now)
  for i = #self.held.connections, 1, -1 do
    local c = self.held.connections[i]
    if c.played and not c.bot and (c.seat == now.seat or Record.hasaccount(c, now.account)) then return c end
  end
end

-- An opponent was fragged in a later match.
function Archive:fragged(victim, killer)
  if not self.held or self.rematches >= MAXREMATCHES then return end
  local p, by = self:formerly(victim), self:formerly(killer)
  if not p or not by or p == by then return end
  local pair = p.id .. " " .. by.id
  if self.rematched[pair] then return end
  self.rematched[pair], self.rematches = true, self.rematches + 1
  self.held:note(p, "rematch %s", pair)
end

-- The current match is nil between two.
function Archive:update(current)
  if not self.held then return end
  local humans = 0
  for _, c in ipairs(self.held.connections) do
    if not c.bot and not c.seat.left then humans = humans + 1 end
  end
  if humans < 2 or clock.since(self.heldsince) >= HOLDTIME or current and current.gametime >= REMATCHTIME and self.rematches > 0 then
    self:release()
  end
end

return Archive
