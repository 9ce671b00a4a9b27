-- The records that a stats server has not yet acknowledged.
--
-- Each is in memory, and in the file ID.record: the line "ended UNIXTIME", and
-- the record without its first line. A match under way has such a file too,
-- which says what to send if the server stops now.

local clock, disk, text = require"stats.clock", require"stats.disk", require"stats.text"

local MAXRECORD, MAXPARCELS, MAXBYTES, MAXREFUSED = 8 * 1024 * 1024, 4096, 128 * 1024 * 1024, 16
local KEEPSECONDS = 7 * 24 * 60 * 60

local Outbox = { ANSWERTIME = 30 * clock.SECOND }
Outbox.__index = Outbox

-- A parcel is { id, ended, body }. Both lists have the oldest first.
function Outbox.new(domain)
  return setmetatable({ domain = domain, parcels = {}, refused = {}, bytes = 0, retry = clock.backoff(5 * clock.SECOND, 5 * clock.MINUTE) }, Outbox)
end

local function age(parcel) return math.max(os.time() - parcel.ended, 0) end

local function load(folder, suffix)
  local parcels, damaged = {}, 0
  for _, name in ipairs(disk.list(folder)) do
    local id = name:match("^(%x+)%" .. suffix .. "$")
    if id then
      local ended, body = (disk.read(folder .. "/" .. name, MAXRECORD) or ""):match"^ended (%d+)\n(.*\nendrecord\n)$"
      if ended and #id == 32 then parcels[#parcels + 1] = { id = id, ended = tonumber(ended), body = body }
      else damaged = damaged + 1 end
    end
  end
  table.sort(parcels, function(a, b) return a.ended < b.ended end)
  return parcels, damaged
end

-- Takes up what an earlier run has left.
function Outbox:open(folder)
  self.folder = folder
  local parcels, damaged = load(folder, ".record")
  for _, parcel in ipairs((load(folder, ".refused"))) do table.insert(self.refused, parcel.id) end
  for _, parcel in ipairs(parcels) do self:add(parcel) end
  if #parcels > 0 then text.log("%s: matches that wait to be sent: %d", self.domain, #parcels) end
  if damaged > 0 then text.log("%s: damaged records in %s that are left alone: %d", self.domain, folder, damaged) end
end

function Outbox:write(parcel, suffix, durable)
  if not self.folder then return end
  local ok = disk.write(self.folder, parcel.id .. suffix, ("ended %d\n"):format(parcel.ended) .. parcel.body, durable)
  if not ok and not self.warned then
    text.log("cannot write to %s: matches are kept in memory, and one that waits there is lost if the server stops", self.folder)
  end
  self.warned = not ok
end

function Outbox:erase(id, suffix)
  if self.folder then os.remove(self.folder .. "/" .. id .. suffix) end
end

-- Leaves a record on disk for the next run, unless this one replaces it.
function Outbox:save(parcel, durable) self:write(parcel, ".record", durable) end
function Outbox:unsave(id) self:erase(id, ".record") end

-- Takes a parcel that is on disk already.
function Outbox:add(parcel)
  table.insert(self.parcels, parcel)
  self.bytes = self.bytes + #parcel.body
  while #self.parcels > MAXPARCELS or self.bytes > MAXBYTES do
    self:setaside(self.awaiting and 2 or 1, "too many matches wait to be sent")
  end
end

function Outbox:take(i)
  local parcel = table.remove(self.parcels, i)
  self.bytes = self.bytes - #parcel.body
  self:unsave(parcel.id)
end

function Outbox:setaside(i, reason)
  local parcel = self.parcels[i]
  text.log("%s: match %s was not stored: %s", self.domain, parcel.id, reason)
  self:write(parcel, ".refused")
  self:take(i)
  table.insert(self.refused, parcel.id)
  while #self.refused > MAXREFUSED do self:erase(table.remove(self.refused, 1), ".refused") end
end

function Outbox:send(link)
  if self.awaiting then return end
  while self.parcels[1] and age(self.parcels[1]) > KEEPSECONDS do self:setaside(1, "it has waited for a week") end
  local parcel = self.parcels[1]
  if not parcel or not self.retry:over() then return end
  link:write(("record 1 %s final %d\n"):format(parcel.id, age(parcel)) .. parcel.body)
  self.awaiting, self.sent = true, clock.now()
end

function Outbox:awaits(id) return self.awaiting and self.parcels[1].id == id end
function Outbox:overdue() return self.awaiting and clock.since(self.sent) >= self.ANSWERTIME end

function Outbox:stored()
  text.log("%s: match %s was delivered", self.domain, self.parcels[1].id)
  self:take(1)
  self.awaiting = false
  self.retry:reset()
end

function Outbox:refuse(reason)
  self:setaside(1, reason)
  self.awaiting = false
  self.retry:reset()
end

function Outbox:postpone()
  if self.awaiting then self.retry:take() end
  self.awaiting = false
end

return Outbox
