-- One match as it is written down, and its text.

local clock, game, text = require"stats.clock", require"stats.game", require"stats.text"

local Record = {
  START = 30 * clock.SECOND,
  -- Somewhat under what a stats server takes, to leave room for the end.
  MAXCONNECTIONS = 1000, MAXTEAMS = 250, MAXEVENTS = 190000, MAXEVENTBYTES = 7 * 1024 * 1024, MAXLENGTH = 6 * clock.DAY,
}
Record.__index = Record

-- The kinds of event that a record so far leaves out.
local DETAIL = { spawn = true, death = true, score = true, takeflag = true, dropflag = true, returnflag = true, scoreflag = true }

function Record.new()
  return setmetatable({
    id = text.randomhex(32), mode = server.gamemode, map = text.word(server.smapname), limit = game.timelimit(),
    connections = {}, teams = {}, events = {}, bytes = 0, nextnumber = 0,
    gametime = 0, realtime = server.gamemillis, lasttick = clock.now(),
    stopped = false, -- the game's clock stands still
    waited = 0,      -- for this long since the last event
  }, Record)
end

function Record:find(number)
  for _, c in ipairs(self.connections) do if c.number == number then return c end end
end

-- A connection is one stay on the server of one player or bot. Its figures start
-- from nothing, whatever score the game has restored or copied. Its weight is how
-- much of the record's room its acts have taken, in lines.
function Record:addconnection()
  local c = { frags = 0, deaths = 0, flags = 0, teamkills = 0, damage = 0, shotdamage = 0, weapons = {}, events = 0 }
  repeat c.number, self.nextnumber = self.nextnumber, (self.nextnumber + 1) % 0x10000 until not self:find(c.number)
  c.id, c.weight = ("%d"):format(c.number), self.MAXEVENTS / self.MAXCONNECTIONS
  table.insert(self.connections, c)
  return c
end

function Record.hasaccount(c, name) return c.account and name and c.account:lower() == name:lower() end

function Record:tick()
  local passed = clock.since(self.lasttick)
  self.lasttick, self.realtime = clock.now(), self.realtime + passed
  if self.stopped then self.waited = self.waited + passed end
  self.gametime = math.max(self.gametime, server.gamemillis)
end

-- The subject is the connection that the event happens to, if any.
function Record:note(subject, format, ...)
  local waited = self.waited
  if waited > 0 then
    self.waited = 0
    self:note(nil, "wait %d", waited)
    self.events[#self.events].waited = waited
  end
  local what = format:format(...)
  local line = ("event %d %s\n"):format(self.gametime, what)
  table.insert(self.events, { subject = subject, line = line, detail = DETAIL[what:match"%l+"] })
  self.bytes = self.bytes + #line
  if subject then subject.events = subject.events + 1 end
end

function Record:unnote(i)
  local event = table.remove(self.events, i)
  self.bytes = self.bytes - #event.line
  return event
end

-- Takes a connection out again, so that watchers who come and go cannot fill the record.
function Record:drop(c)
  for i = #self.events, 1, -1 do
    if c.events == 0 then break end
    if self.events[i].subject == c then
      self:unnote(i)
      c.events = c.events - 1
    end
  end
  while #self.events > 0 and self.events[#self.events].waited do self.waited = self.waited + self:unnote(#self.events).waited end
  for i, other in ipairs(self.connections) do
    if other == c then return table.remove(self.connections, i) end
  end
end

function Record:full()
  return #self.connections >= self.MAXCONNECTIONS or #self.teams >= self.MAXTEAMS or
    #self.events >= self.MAXEVENTS or self.bytes >= self.MAXEVENTBYTES
end

-- The connection that did most to fill the record. Those from one address count together.
function Record:flooder()
  local byaddress, worst, most = {}, nil, -1
  for _, c in ipairs(self.connections) do
    if not c.bot then byaddress[c.ip] = (byaddress[c.ip] or 0) + c.weight end
  end
  for _, c in ipairs(self.connections) do
    if not c.bot and byaddress[c.ip] + c.weight > most then worst, most = c, byaddress[c.ip] + c.weight end
  end
  return worst
end

function Record:worthsending()
  if self.gametime < self.START then return false end
  for _, c in ipairs(self.connections) do if c.played and not c.bot then return true end end
  return false
end

-- Returns all but the first line. The events can be followed by a further one that has not happened.
function Record:print(final, further)
  local out = {}
  local function add(format, ...) out[#out + 1] = format:format(...) end
  add("game %d %s %d %d\n", self.mode, self.map, self.limit, self.realtime)
  for _, c in ipairs(self.connections) do
    add("player %s %s %s %s %d %d %d %d %d %d%s\n", c.id, c.nick, c.bot and "bot" or "human", c.same and c.same.id or "-",
      c.frags, c.deaths, c.flags, c.teamkills, c.damage, c.shotdamage, not final and c.cn and (" %d"):format(c.cn) or "")
  end
  for _, c in ipairs(final and self.connections or {}) do
    for gun, w in pairs(c.weapons) do add("weapon %s %d %d %d %d\n", c.id, gun, w.shots, w.damage, w.shotdamage) end
  end
  for _, event in ipairs(self.events) do
    if final or not event.detail then out[#out + 1] = event.line end
  end
  if self.waited > 0 then add("event %d wait %d\n", self.gametime, self.waited) end
  if further then add("event %d %s\n", self.gametime, further) end
  add("endrecord\n")
  return table.concat(out)
end

return Record
