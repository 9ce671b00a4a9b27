-- A line-based TCP link that reconnects by itself and never blocks a game.

local socket = require"socket"
local clock, text = require"stats.clock", require"stats.text"

local MINRETRY, MAXRETRY, CONNECTTIME = 250, 5 * clock.SECOND, 5 * clock.SECOND
local MAXINPUT, MAXOUTPUT = 4096, 10 * 1024 * 1024 -- the largest record, and room to spare

local Link = {}
Link.__index = Link

-- The owner has the methods linked(), unlinked() and received(line).
function Link.new(hostname, port, owner)
  return setmetatable({
    hostname = hostname, port = port, owner = owner, retry = clock.backoff(MINRETRY, MAXRETRY),
    input = "", output = "", sent = 0, lookedup = -clock.DAY,
  }, Link)
end

function Link:write(lines) self.output = self.output .. lines end
function Link:writef(format, ...) self:write(format:format(...)) end
function Link:backlog() return #self.output - self.sent end

function Link:drop(why)
  if not self.warned then text.log("stats server %s:%d: %s, will keep trying", self.hostname, self.port, why) end
  if self.sock then self.sock:close() end
  local wasup = self.up
  self.sock, self.up, self.warned, self.input, self.output, self.sent = nil, false, true, "", "", 0
  self.retry.since = clock.now()
  if wasup then self.owner:unlinked() end
end

function Link:attempt()
  self.retry:take()
  -- A look-up blocks, so it is made only while nobody is there.
  if server.clients:length() == 0 and clock.since(self.lookedup) >= MAXRETRY then
    self.ip, self.lookedup = socket.dns.toip(self.hostname) or self.ip, clock.now()
  end
  if not self.ip then return self:drop("could not look up the name") end
  self.sock = (socket.tcp4 or socket.tcp)()
  if not self.sock or cs.serverip ~= "" and not self.sock:bind(cs.serverip, 0) then return self:drop("could not connect") end
  self.sock:settimeout(0)
  self.sock:setoption("keepalive", true)
  local ok, why = self.sock:connect(self.ip, self.port)
  if not ok and why ~= "timeout" then self:drop("could not connect") end
end

function Link:receive()
  local data, why, part = self.sock:receive(MAXINPUT)
  local rest = (self.input .. (data or part)):gsub("([^\n]*)\n", function(line)
    self.owner:received((line:gsub("\r", "")))
    return ""
  end)
  self.input = rest
  if #rest > MAXINPUT then self:drop("line too long")
  elseif why and why ~= "timeout" then self:drop("connection lost") end
end

function Link:flush()
  if not self.up or self:backlog() == 0 then return end
  local last, why, part = self.sock:send(self.output, self.sent + 1)
  self.sent = last or part
  if why and why ~= "timeout" or self:backlog() > MAXOUTPUT then return self:drop("could not send") end
  if self.sent >= self:backlog() then self.output, self.sent = self.output:sub(self.sent + 1), 0 end
end

function Link:service()
  if not self.sock then
    if self.retry:over() then self:attempt() end
  elseif self.up then self:receive()
  elseif #select(2, socket.select(nil, { self.sock }, 0)) == 0 then
    if clock.since(self.retry.since) >= CONNECTTIME then self:drop("could not connect") end
  elseif not self.sock:getpeername() then self:drop("could not connect")
  else
    self.up = true
    self.owner:linked()
  end
end

return Link
