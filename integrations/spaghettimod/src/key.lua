-- Finds or makes the key by which a stats server knows this server.
--
-- Servers that run in one folder each have a numbered home in it:
--
--   statsservers/HOST_PORT/1/key     the private key, locked while its server runs
--                            server  where that server last ran, and its name
--                            *.record, *.refused  see outbox.lua
--
-- Homes go by the stats server's address and not by its domain, which any can
-- claim. So no stats server can get an answer to another's challenge.

local clock, disk, text = require"stats.clock", require"stats.disk", require"stats.text"

local ROOT, MAXHOMES = "statsservers", 1000
local GRACE = 2 * clock.SECOND -- for servers that start together to take their own keys first

local Finder = {}
Finder.__index = Finder

function Finder.new(domain, host, port)
  return setmetatable({
    domain = domain, homes = ("%s/%s_%d"):format(ROOT, host:lower():gsub("[^%w.-]", "_"), port), began = clock.now(),
    ip = text.asciiword(cs.serverip), port = cs.serverport, name = text.asciiword(cs.serverdesc),
  }, Finder)
end

-- How like this server a home's last one can be, from the most to the least.
local function sameport(self, last) return last.port == self.port end
local function sameaddress(self, last) return sameport(self, last) and last.ip == self.ip end
local function unmoved(self, last, folder) return sameaddress(self, last) and last.home == disk.fullpath(folder) end
local function samename(self, last) return last.name == self.name end

local function lastserver(folder)
  local ip, port, name, home = (disk.read(folder .. "/server", 4096) or ""):match"^ip (%S+)%s+port (%d+)%s+name (%S+)%s+home ([^\r\n]+)"
  return ip and { ip = ip, port = tonumber(port), name = name, home = home }
end

function Finder:sign(folder)
  return disk.write(folder, "server", ("ip %s\nport %d\nname %s\nhome %s\n"):format(self.ip, self.port, self.name, disk.fullpath(folder)), true)
end

function Finder:claim(folder, resembles)
  local last = lastserver(folder)
  if not last then -- a key that was restored alone is for whichever server has none
    if resembles ~= samename then return false end
  elseif not resembles(self, last, folder) then return false
  elseif last.home ~= disk.fullpath(folder) and not disk.lock(last.home .. "/key") then return false end -- a copy of a running server

  local seed = (disk.read(folder .. "/key", 260) or ""):match"^%s*(%x+)%s*$"
  if not seed or #seed ~= 48 then
    self.unreadable = folder
    return false
  end
  if not disk.lock(folder .. "/key", true) then return false end
  self:sign(folder)
  self.seed, self.home = seed, folder
  return true
end

function Finder:findhome(likenesses)
  local numbers = {}
  for _, name in ipairs(disk.list(self.homes)) do numbers[#numbers + 1] = tonumber(name:match"^[1-9]%d*$" or "") end
  table.sort(numbers)
  for _, resembles in ipairs(likenesses) do
    for _, number in ipairs(numbers) do
      if self:claim(self.homes .. "/" .. number, resembles) then return true end
    end
  end
  return false, #numbers > 0
end

function Finder:makehome()
  self.seed = text.randomhex(48)
  disk.makefolder(ROOT)
  disk.makefolder(self.homes)
  for number = 1, MAXHOMES do
    local folder = self.homes .. "/" .. number
    if disk.makefolder(folder) then
      if self:sign(folder) and disk.write(folder, "key", self.seed .. "\n", true) then
        disk.lock(folder .. "/key", true)
        self.home = folder
      else
        os.remove(folder .. "/server")
        os.remove(folder)
      end
      return
    end
  end
end

-- Returns nothing while it is too early to tell. Else it returns the private and
-- the public key, and their home unless they could not be stored.
function Finder:find()
  local patient = clock.since(self.began) < GRACE
  if patient and self.looked then return end
  self.looked = true
  local found, others = self:findhome(patient and { unmoved } or { unmoved, sameaddress, sameport, samename })
  if not found then
    if patient and others then return end
    if self.unreadable then text.log("%s: the key in %s is damaged or cannot be read", self.domain, self.unreadable) end
    self:makehome()
  end
  if self.home then text.log("%s: %s in %s", self.domain, found and "using the server key" or "made a new server key", self.home)
  else text.log("%s: cannot write to %s: this server's key, and with it its rank, lasts only until it stops", self.domain, self.homes) end
  -- A script can get a public key only along with the private one, so the file holds the seed of both.
  local private, public = engine.genprivkey(self.seed)
  return private, public, self.home
end

return Finder
