-- Players prove their accounts to a stats server, and earn tickets.
--
-- No state is shared with std.auth, so these requests and a player's /auth never
-- cancel each other.

local clock, game, text = require"stats.clock", require"stats.game", require"stats.text"

local MAXTRIES, TRYTIME = 5, 10 * clock.SECOND -- one player cannot use up the link's rate
local RENEWTIME, TICKETTIME = 12 * clock.HOUR, clock.DAY - clock.MINUTE
local BATCHTIME = 100

local Logins = {}
Logins.__index = Logins

-- A session's state is nil, "requested", "challenged", "answered" or "confirmed".
-- It has an account once a name was confirmed, if perhaps on an earlier link.
function Logins.new(domain)
  return setmetatable({ domain = domain, open = false, sessions = {}, batches = {}, lastid = 0 }, Logins)
end

function Logins:of(cn)
  self.sessions[cn] = self.sessions[cn] or { cn = cn, tries = 0 }
  return self.sessions[cn]
end

function Logins:forget(cn) self.sessions[cn] = nil end

function Logins:find(id, state)
  for _, session in pairs(self.sessions) do
    if session.id == id and session.state == state then return session end
  end
end

-- Returns a client's account and ticket, if it has them.
function Logins:ticket(cn)
  local session = self.sessions[cn]
  if session and session.ticket and clock.since(session.issued) < TICKETTIME then return session.account, session.ticket end
end

function Logins:prompt(ci)
  if not self.open or game.isbot(ci) then return end
  local session = self:of(ci.clientnum)
  if session.state and (session.state ~= "confirmed" or clock.since(session.issued) < RENEWTIME) then return end
  session.tries = 0
  game.send(ci.clientnum, server.N_REQAUTH, self.domain)
end

function Logins:promptall()
  for _, ci in ipairs(game.clients()) do self:prompt(ci) end
end

-- Tickets outlive the link, and all else begins again.
function Logins:setopen(open)
  self.open, self.batches = open, {}
  for _, session in pairs(self.sessions) do session.state = nil end
  self:promptall()
end

-- Pairs of an id and a word are sent several to a line.
function Logins:enqueue(verb, id, word)
  self.batches[verb] = self.batches[verb] or { verb, started = clock.now() }
  table.insert(self.batches[verb], ("%d %s"):format(id, text.asciiword(word)))
end

function Logins:flush(link)
  for verb, batch in pairs(self.batches) do
    if clock.since(batch.started) >= BATCHTIME then
      link:write(table.concat(batch, " ") .. "\n")
      self.batches[verb] = nil
    end
  end
end

function Logins:offered(cn, user)
  local session, name = self:of(cn), engine.filtertext(user, false, false):sub(1, 100)
  if name == "" then return end
  if session.tries == 0 or clock.since(session.firsttry) >= TRYTIME then session.tries, session.firsttry = 0, clock.now() end
  session.tries = session.tries + 1
  if session.tries > MAXTRIES then return end

  if session.account and session.account:lower() ~= name:lower() then -- a score cannot be passed on to another account
    game.tell(cn, self.domain, "you are playing as '%s'; reconnect to change that", session.account)
  elseif not self.open then
    game.tell(cn, self.domain, "not connected to the stats server")
  else
    self.lastid = self.lastid % 0x7FFFFFFF + 1
    session.id, session.state, session.name, session.nextticket = self.lastid, "requested", name, nil
    self:enqueue("reqauth", session.id, name)
  end
end

function Logins:challenged(id, challenge)
  local session = self:find(id, "requested")
  if not session then return end
  session.state = "challenged"
  game.send(session.cn, server.N_AUTHCHAL, self.domain, id, text.asciiword(challenge))
end

function Logins:answered(cn, id, answer)
  local session = self:of(cn)
  if session.state ~= "challenged" or session.id ~= id then return end
  session.state = "answered"
  self:enqueue("confauth", id, answer)
end

function Logins:ticketed(id, ticket)
  local session = self:find(id, "answered")
  if session then session.nextticket = text.asciiword(ticket) end
end

-- Returns the client's number, if it is still there.
function Logins:succeeded(id)
  local session = self:find(id, "answered")
  if not session then return end
  session.state, session.account, session.ticket, session.issued = "confirmed", session.name, session.nextticket, clock.now()
  game.tell(session.cn, self.domain, "authenticated as '%s'", session.account)
  return session.cn
end

function Logins:failed(id)
  local session = self:find(id, "requested") or self:find(id, "challenged") or self:find(id, "answered")
  if not session then return end
  session.state = nil
  if not self:ticket(session.cn) then
    game.tell(session.cn, self.domain, "the key for '%s' was refused, so your stats will not be stored", session.name)
  end
end

return Logins
