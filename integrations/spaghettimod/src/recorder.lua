-- The witness. It follows the game, and writes what changes into the record of the
-- match under way. It judges nothing.
--
-- Who plays on which team, privileges, bots, the lock, the pause, the speed and the
-- time limit are read from the game whenever an act begins or ends, and a change is
-- put down to the act that was under way. So other scripts' commands are witnessed too.

local clock, game, text, Record = require"stats.clock", require"stats.game", require"stats.text", require"stats.record"
local SERVER = game.SERVER

local EMPTYTIME = 70 * clock.SECOND -- longer than a player may be away

local Recorder = {}
Recorder.__index = Recorder

-- A seat is a client as it was last seen, and is kept between matches too. It has a
-- conn during a match. Whoever reads lineupchanged clears it.
function Recorder.new(logins, archive)
  return setmetatable({ logins = logins, archive = archive, seats = {}, seatof = {} }, Recorder)
end

function Recorder:connectionof(cn) return self.seatof[cn] and self.seatof[cn].conn end

-- Returns the word for a doer of something to a subject, which may be nil.
function Recorder:by(doer, subject)
  if type(doer) == "string" then return doer end
  local c = self:connectionof(doer)
  if not c then return game.OPERATOR end
  c.weight, c.needed = c.weight + 1, c.needed or c ~= subject
  return c.id
end

-- Writes an event that changes who takes part.
function Recorder:lineup(...)
  self.match:note(...)
  self.lineupchanged = true
end

-- The game gives a newcomer the score of whoever has its address and nickname.
function Recorder:namesake(c)
  local found
  for _, other in ipairs(self.match.connections) do
    if other.played and other.ip == c.ip and other.nick == c.nick and not (found and found.cn) then found = other end
  end
  return found
end

function Recorder:join(seat, ci)
  local c = self.match:addconnection()
  seat.conn, c.seat, c.cn, c.bot, c.name, c.nick, c.playing = c, seat, seat.cn, game.isbot(ci), ci.name, text.word(ci.name, 32), false
  if not c.bot then
    c.ip = engine.getclientip(c.cn)
    c.same = self:namesake(c)
  end
  self:lineup(c, "join %s", c.id)
  self:loggedin(seat.cn)
end

function Recorder:loggedin(cn)
  local c, account, ticket = self:connectionof(cn), self.logins:ticket(cn)
  if not c or c.account or not ticket then return end
  self.match:tick()
  c.account = text.asciiword(account)
  self:lineup(c, "login %s %s %s", c.id, ticket, c.account)
end

function Recorder:arrive(ci, doer)
  -- A match that was given up as empty goes on for the newcomer, in a new record.
  if not self.match and server.interm == 0 and #self.seats == 0 then self:begin() end
  local seat = { cn = ci.clientnum, privilege = server.PRIV_NONE }
  self.seats[#self.seats + 1], self.seatof[seat.cn] = seat, seat
  if self.match then
    self.match:tick()
    self:join(seat, ci)
  end
  self:lookat(seat, ci, doer)
end

function Recorder:depart(seat, doer)
  local c = seat.conn
  if c then
    c.kicked, c.cn = doer ~= seat.cn and doer ~= game.TIMEOUT, nil
    if c.played or c.needed or c.kicked and c.same then self:lineup(c, "leave %s %s", c.id, self:by(doer, c))
    else self.match:drop(c) end
  end
  seat.left, self.seatof[seat.cn] = true, nil
  for i, other in ipairs(self.seats) do
    if other == seat then return table.remove(self.seats, i) end
  end
end

function Recorder:kicked(cn, doer)
  if self.match then self.match:tick() end
  if self.seatof[cn] then self:depart(self.seatof[cn], doer == cn and SERVER or doer) end
end

function Recorder:disconnected(cn, doer)
  local seat = self.seatof[cn]
  if not seat then return end
  if self.match then self.match:tick() end
  if not game.isthrownout(cn) then doer = seat.silent and game.TIMEOUT or cn
  elseif doer == cn then doer = SERVER end -- for a bad packet
  self:depart(seat, doer)
  self:look(SERVER) -- the game unlocks and resumes when its last master has gone
end

function Recorder:lookatteam(c, team, doer)
  if not server.m_teammode or c.team == team then return end
  c.team = team
  self:lineup(c, "team %s %s %s", c.id, self:by(doer, c), text.word(team))
  local teams, culprit = self.match.teams, self:connectionof(doer)
  for _, known in ipairs(teams) do if known.name == team then return end end
  table.insert(teams, { name = team, total = 0 })
  if culprit and #teams > 2 then culprit.weight = culprit.weight + Record.MAXEVENTS / Record.MAXTEAMS end
end

function Recorder:noteprivilege(seat, giver)
  self.match:note(seat.conn, "privilege %s %s %d", seat.conn.id, self:by(giver, seat.conn), math.min(seat.privilege, server.PRIV_ADMIN))
end

function Recorder:lookat(seat, ci, doer)
  local c = seat.conn
  if ci.privilege ~= seat.privilege then
    local giver = doer == SERVER and ci.privilege > seat.privilege and seat.cn or doer -- an auth server has confirmed a claim
    seat.privilege, seat.giver = ci.privilege, giver ~= seat.cn and self.seatof[giver] or nil
    if c then self:noteprivilege(seat, giver) end
  end
  if not c then return end
  if c.name ~= ci.name then c.name, c.nick, self.lineupchanged = ci.name, text.word(ci.name, 32), true end
  local playing = game.isplaying(ci)
  -- The team of someone who has only watched says nothing, and could fill the record.
  if c.played or playing then self:lookatteam(c, ci.team, c.played and doer or SERVER) end
  if playing == c.playing then return end
  c.playing, c.played, c.settled = playing, true, c.settled or not playing
  self:lineup(c, "%s %s %s", playing and "play" or "spectate", c.id, self:by(doer, c))
end

function Recorder:lookatscores()
  local manned = {}
  for _, seat in ipairs(self.seats) do manned[seat.conn.team or seat] = true end
  for _, team in ipairs(self.match.teams) do
    -- Asking for a team can create it, and without bases one that nobody is on cannot score.
    local total = (manned[team.name] or server.smode) and game.teamtotal(team.name) or team.total
    if total ~= team.total then
      team.total = total
      self.match:note(nil, "score %s %d", text.word(team.name), total)
    end
  end
end

function Recorder:lookatsettings(doer)
  local match, lock, speed, paused, limit = self.match, game.lockmode(), server.gamespeed, server.gamepaused, game.timelimit()
  if lock ~= self.lock then match:note(nil, "lock %s %d", self:by(doer), lock) end
  if speed ~= self.speed then match:note(nil, "speed %s %d", self:by(doer), speed) end
  if paused ~= self.paused then match:note(nil, "%s %s", paused and "pause" or "resume", self:by(doer)) end
  if limit ~= self.limit then match:note(nil, "limit %s %d", self:by(doer), limit) end
  self.lock, self.speed, self.paused, self.limit = lock, speed, paused, limit
end

-- Writes down all that has changed as the doer's.
function Recorder:look(doer)
  if self.match then
    self.match:tick()
    if not self.started and self.match.gametime >= Record.START then self:start() end
  end
  for i = #self.seats, 1, -1 do
    local seat = self.seats[i]
    local ci = server.getinfo(seat.cn)
    if ci then self:lookat(seat, ci, doer) else self:depart(seat, doer) end -- a bot
  end
  for _, ci in ipairs(game.clients()) do
    if game.isbot(ci) and not self.seatof[ci.clientnum] then self:arrive(ci, doer) end
  end
  local match = self.match
  if not match then return end
  self:lookatsettings(doer)
  self:lookatscores()
  if #self.seats > 0 then self.lastmanned = clock.now() end
  match.stopped = self.paused or #self.seats == 0
  if match:full() then self:finish((match:flooder() or { id = SERVER }).id, "forced") end
end

function Recorder:begin()
  if not game.recordable() then return end
  self.match = Record.new()
  self.lock, self.speed, self.paused, self.limit = server.MM_OPEN, 100, false, self.match.limit
  self.started, self.lastmanned = false, clock.now()
  self:lookatsettings(SERVER)
  for _, seat in ipairs(self.seats) do self:join(seat, server.getinfo(seat.cn)) end
  for _, seat in ipairs(self.seats) do
    self:lookat(seat, server.getinfo(seat.cn), SERVER)
    seat.conn.settled = true
    if seat.privilege > server.PRIV_NONE then self:noteprivilege(seat, seat.giver and not seat.giver.left and seat.giver.cn or SERVER) end
  end
end

function Recorder:start()
  self.started, self.lineupchanged = true, true
  for _, seat in ipairs(self.seats) do seat.conn.contender = seat.conn.playing end
end

function Recorder:finish(by, how)
  local match = self.match
  match:note(nil, "end %s %s", by, how)
  for _, seat in ipairs(self.seats) do seat.conn = nil end
  self.match = nil
  self.archive:add(match, how == "map")
end

-- The game has been reset by now, so this must not look at it.
function Recorder:mapended(doer, voters)
  if not self.match then return end
  for _, cn in ipairs(voters or {}) do
    local c = self:connectionof(cn)
    if c then self.match:note(c, "vote %s", c.id) end
  end
  self:finish(self:by(voters and game.VOTE or doer), "map")
end

-- The game ends a match early by moving its limit.
function Recorder:beforeintermission(doer)
  self.early, self.limit = self.limit ~= game.timelimit(), game.timelimit()
  self:look(doer)
end

function Recorder:intermission(doer)
  if self.early and doer ~= SERVER then self:finish(self:by(doer), "forced")
  else self:finish(SERVER, self.early and "score" or "time") end
end

function Recorder:update()
  self:look(SERVER)
  if not self.match then return end
  if clock.since(self.lastmanned) >= EMPTYTIME then self:finish(SERVER, "empty")
  elseif self.match.realtime >= Record.MAXLENGTH then self:finish(SERVER, "stop") end
end

return Recorder
