-- One stats server, and the talk on its link.

local clock, game, text, putback = require"stats.clock", require"stats.game", require"stats.text", require"stats.putback"
local Archive, KeyFinder, Link, Logins = require"stats.archive", require"stats.key", require"stats.link", require"stats.logins"
local Outbox, Record, Recorder = require"stats.outbox", require"stats.record", require"stats.recorder"

local SECOND = clock.SECOND
local UPKEEPTIME, SOFARTIME, BALANCETIME, SAVETIME = 500, 5 * SECOND, 2 * SECOND, 10 * SECOND
local MAXBACKLOG = 64 * 1024 -- bytes on their way, past which a record so far waits

local StatsServer = {}
StatsServer.__index = StatsServer

-- The key's state on a link is nil, "asked", "answered" or "proven".
function StatsServer.new(domain, host, port)
  local self = setmetatable({
    domain = domain, logins = Logins.new(domain), outbox = Outbox.new(domain), refusal = clock.backoff(5 * SECOND, clock.MINUTE),
    lastupkeep = 0, lastsofar = 0, lastbalance = 0, lastsave = 0,
  }, StatsServer)
  self.link, self.archive = Link.new(host, port, self), Archive.new(self.outbox)
  self.witness = Recorder.new(self.logins, self.archive)
  return self
end

-- This waits for the first frame, when the whole configuration has been read.
function StatsServer:findkey()
  self.finder = self.finder or KeyFinder.new(self.domain, self.link.hostname, self.link.port)
  local home
  self.privatekey, self.publickey, home = self.finder:find()
  if home then self.outbox:open(home) end
end

function StatsServer:introduce()
  if not self.keystate then
    if not self.refusal:over() then return end
    self.link:writef("reqkey %s\n", self.publickey)
    self.keystate, self.keyasked = "asked", clock.now()
  elseif self.keystate ~= "proven" then
    if clock.since(self.keyasked) >= Outbox.ANSWERTIME then self.link:drop("no answer about the server key") end
  elseif clock.now() >= self.nextreg then
    self.link:writef("regserv %d\n", cs.serverport)
    self.nextreg = clock.now() + clock.HOUR
  end
end

function StatsServer:linked() self.refusal:reset() end

function StatsServer:unlinked()
  self.keystate, self.registered = nil, false
  self.logins:setopen(false)
  self.outbox:postpone()
end

-- Shows a line to one of a match's connections, or to all if the number is nil.
-- It follows a player who has reconnected since.
function StatsServer:announce(match, number, line)
  for _, seat in ipairs(match and self.witness.seats or {}) do
    local account = self.logins:ticket(seat.cn)
    for _, c in ipairs(match.connections) do
      if not c.bot and (not number or c.number == number) and (c.seat == seat or c.seat.left and Record.hasaccount(c, account)) then
        game.tell(seat.cn, self.domain, "%s", line)
        break
      end
    end
  end
end

-- What each verb of a stats server does, given its first word and what follows that.
local verbs = {}

function verbs:chalkey(challenge)
  if self.keystate ~= "asked" or not challenge:match"^[+-]%x+$" or #challenge > 49 then return end
  self.link:writef("confkey %s\n", engine.answerchallenge(self.privatekey, challenge))
  self.keystate = "answered"
end

function verbs:succkey()
  if self.keystate ~= "answered" then return end
  self.keystate, self.nextreg = "proven", clock.now()
  self.logins:setopen(true)
end

function verbs:failkey(first, rest)
  if not self.keystate or self.keystate == "proven" then return end
  if self.refusal.pause < self.refusal.longest then
    text.log("%s: the server key was refused: %s", self.domain, text.sentence(first .. " " .. rest))
  end
  self:unlinked()
  self.refusal:take()
end

function verbs:succreg()
  text.log("%s: registered with stats server %s:%d", self.domain, self.link.hostname, self.link.port)
  self.registered, self.link.warned = true, false
  self.link.retry:reset()
  self.refusal:reset()
  self.witness.lineupchanged = true -- a stats server that has restarted knows nothing of the match
end

function verbs:failreg(first, rest)
  text.log("%s: registration failed: %s", self.domain, text.sentence(first .. " " .. rest))
  self.refusal:take()
  self.registered, self.nextreg = false, clock.now() + self.refusal.pause
end

function verbs:chalauth(id, rest) self.logins:challenged(tonumber(id), rest:match"%S*") end
function verbs:ticket(id, rest) self.logins:ticketed(tonumber(id), rest:match"%S*") end
function verbs:failauth(id) self.logins:failed(tonumber(id)) end

function verbs:succauth(id)
  local cn = self.logins:succeeded(tonumber(id))
  if not cn then return end
  self.witness:loggedin(cn)
  putback(self.witness)
end

function verbs:tell(id, rest)
  local who, line = rest:match"^(%S*) *(.*)"
  if who ~= "all" and not who:match"^%d+$" then return end
  local current = self.witness.match
  self:announce(current and current.id == id and current or self.archive:find(id), tonumber(who), text.sentence(line))
end

function verbs:succrecord(id) if self.outbox:awaits(id) then self.outbox:stored() end end
function verbs:retryrecord(id) if self.outbox:awaits(id) then self.outbox:postpone() end end

function verbs:failrecord(id, reason)
  if not self.outbox:awaits(id) then return end
  self:announce(self.archive:find(id), nil, "this match was not stored: " .. text.sentence(reason))
  self.outbox:refuse(text.sentence(reason))
end

function StatsServer:received(line)
  local verb, first, rest = line:match"^(%S*) *(%S*) *(.*)"
  if verbs[verb] then verbs[verb](self, first, rest) end
end

function StatsServer:intermission(doer)
  local match = self.witness.match
  if not match then return end
  if not self.registered and match:worthsending() then
    self:announce(match, nil, "the stats server cannot be reached; this match will be sent when it can")
  end
  self.witness:intermission(doer)
end

function StatsServer:printsofar()
  self.link:write(("record 1 %s sofar 0\n"):format(self.witness.match.id) .. self.witness.match:print(false))
end

function StatsServer:askbalance(cn)
  local asker = self.witness:connectionof(cn)
  if not asker then game.tell(cn, self.domain, "balance works while a match is on")
  elseif not self.registered then game.tell(cn, self.domain, "the stats server cannot be reached")
  elseif clock.since(self.lastbalance) < BALANCETIME or self.link:backlog() > MAXBACKLOG then
    game.tell(cn, self.domain, "balance was asked for just now")
  else
    self.link:writef("balance %s %s\n", self.witness.match.id, asker.id)
    self:printsofar()
    self.lastbalance = clock.now()
  end
end

function StatsServer:sendsofar()
  local witness = self.witness
  if not (witness.match and witness.started and witness.lineupchanged) then return end
  if clock.since(self.lastsofar) < SOFARTIME or self.link:backlog() > MAXBACKLOG then return end
  self:printsofar()
  witness.lineupchanged, self.lastsofar = false, clock.now()
end

function StatsServer:upkeep()
  local witness = self.witness
  witness:update()
  for _, seat in ipairs(witness.seats) do seat.silent = game.issilent(seat.cn) end
  putback(witness)
  self.archive:update(witness.match)
  if witness.match and witness.match:worthsending() and clock.since(self.lastsave) >= SAVETIME then
    self.archive:save(witness.match, "end server stop")
    self.lastsave = clock.now()
  end
end

function StatsServer:update()
  if clock.since(self.lastupkeep) >= UPKEEPTIME then
    self.lastupkeep = clock.now()
    self:upkeep()
  end
  if not self.publickey then return self:findkey() end
  self.link:service()
  if self.outbox:overdue() then self.link:drop("no answer to a record") end
  if not self.link.up then return end
  self:introduce()
  self.logins:flush(self.link)
  if self.registered then
    self.outbox:send(self.link)
    self:sendsofar()
  end
  self.link:flush()
end

return StatsServer
