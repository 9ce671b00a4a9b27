-- Stats servers are further auth servers, each under its own domain, that are sent
-- a record of every match. This file has the setting, and the hooks.
--
--   require"stats.stats".add(DOMAIN, HOST, PORT)
--
-- Load it after other scripts, so that its hooks see what theirs have decided.

local fight, game, text, StatsServer = require"stats.fight", require"stats.game", require"stats.text", require"stats.statsserver"
local SERVER = game.SERVER

local TICK = 50

local servers = {} -- by domain
local doer = SERVER
local voters -- who carried the vote for the map that is about to begin
local leaver -- { cn, doer } while the game says goodbye to a client

local function before(event, hook) spaghetti.addhook(event, hook, true) end
local function after(event, hook) spaghetti.addhook(event, hook) end

local function witnesses(call, ...)
  for _, s in pairs(servers) do call(s.witness, ...) end
end

-- Puts what has changed down to the present doer, and makes way for the next.
local function handover(next)
  for _, s in pairs(servers) do s.witness:look(doer) end
  doer, voters = next, nil
end

local function endact() if doer ~= SERVER then handover(SERVER) end end

-- No hook tells that a message has been dealt with, so an act lasts until something else happens.
local function beginact(ci)
  if not ci or not ci.connected then return end
  handover(ci.clientnum)
  spaghetti.later(1, endact)
end

local function hookacts()
  for name in ([[TEXT SERVCMD SWITCHTEAM MAPVOTE MASTERMODE KICK AUTHKICK AUTHANS SPECTATOR SETTEAM SETMASTER
    FORCEINTERMISSION ADDBOT DELBOT BOTLIMIT BOTBALANCE PAUSEGAME GAMESPEED]]):gmatch"%u+" do
    before(server["N_" .. name], function(info) beginact(info.ci) end)
  end
  for _, event in ipairs{
    "enetpacket", "enetdisconnect", "worldupdate", "masterin",
    server.N_MAPCRC, server.N_CHECKMAPS, server.N_TRYSPAWN, server.N_TAKEFLAG, server.N_DEPOSITTOKENS,
  } do before(event, endact) end
end

local function hookclients()
  before("connected", function(info)
    endact()
    for _, s in pairs(servers) do
      s.witness:arrive(info.ci, info.ci.clientnum)
      s.logins:prompt(info.ci)
    end
  end)
  -- std.ban only asks its victim to go, which a moment later looks like a quit.
  before("kick", function(info)
    for _, s in pairs(servers) do s.witness:kicked(info.c.clientnum, info.actor and info.actor.clientnum or doer) end
  end)
  -- Anyone else leaves the record only at N_CDIS, after dropping the flag.
  before("clientdisconnect", function(info)
    leaver = { cn = info.ci.clientnum, doer = doer }
    if info.reason == engine.DISC_TIMEOUT then leaver.doer = game.TIMEOUT
    elseif info.reason == engine.DISC_IPBAN and doer == SERVER then leaver.doer = game.OPERATOR end
    for _, s in pairs(servers) do s.logins:forget(leaver.cn) end
  end)
  before(server.N_AUTHTRY, function(info)
    if info.skip or not servers[info.desc] then return end
    info.skip = true
    servers[info.desc].logins:offered(info.ci.clientnum, info.name)
  end)
  before(server.N_AUTHANS, function(info)
    if info.skip or not servers[info.desc] then return end
    info.skip = true
    servers[info.desc].logins:answered(info.ci.clientnum, info.id, info.ans)
  end)
  if not spaghetti.hooks["commands.balance"] then
    require"std.commands".add("balance", function(info)
      for _, s in pairs(servers) do s:askbalance(info.ci.clientnum) end
    end, "#balance: suggest the fairest teams")
  end
end

local function hookmatches()
  after("prechangemap", function(info)
    handover(doer)
    if info.skip or info.reason ~= "vote" then return end
    voters = {}
    for _, ci in ipairs(game.clients()) do
      if ci.modevote == info.mode and ci.mapvote == info.map then table.insert(voters, ci.clientnum) end
    end
  end)
  before("changemap", function()
    for _, s in pairs(servers) do s.witness:mapended(doer, voters) end
  end)
  after("changemap", function()
    handover(doer)
    for _, s in pairs(servers) do
      if not s.witness.match then s.witness:begin() end
      s.logins:promptall()
    end
  end)
  after("preintermission", function()
    for _, s in pairs(servers) do s.witness:beforeintermission(doer) end
  end)
  before("intermission", function()
    for _, s in pairs(servers) do s:intermission(doer) end
  end)
end

local function died(victim, killer, gun)
  local points = (victim.clientnum == killer.clientnum or server.isteam(victim.team, killer.team)) and -1 or 1
  if server.smode then points = server.smode:fragvalue(victim, killer) end
  witnesses(fight.death, victim.clientnum, killer.clientnum, gun, points)
end

local function hookfights()
  -- This hook comes before the game's own test of the message.
  after(server.N_SPAWN, function(info)
    local cq = info.cq
    if info.skip or not cq or not game.isplaying(cq) or info.ls ~= cq.state.lifesequence or cq.state.lastspawn < 0 then return end
    witnesses(fight.spawn, cq.clientnum)
  end)
  before("shot", function(info)
    local gun = server.guns[info.event.gun]
    witnesses(fight.count, info.ci.clientnum, info.event.gun, 1, 0, gun.damage * gun.rays * (info.ci.state.quadmillis > 0 and 4 or 1))
  end)
  before("damaged", function(info)
    local target, actor = info.target, info.actor
    if target.clientnum ~= actor.clientnum and not server.isteam(target.team, actor.team) then
      witnesses(fight.count, actor.clientnum, info.gun, 0, info.damage, 0)
    end
    if target.state.state == engine.CS_DEAD then died(target, actor, info.gun) end
  end)
  before("suicide", function(info) died(info.ci, info.ci, -1) end)
  for _, kind in ipairs{ "takeflag", "dropflag", "returnflag", "scoreflag" } do
    before(kind, function(info) witnesses(fight.flag, info.ci.clientnum, kind, kind == "scoreflag" and 1 or nil) end)
  end
end

-- Two things have no hook but the packet that tells everyone of them.
local function broadcast(info)
  local kind = info.data:byte()
  if kind == server.N_DEPOSITTOKENS then
    local numbers = game.numbers(info.data, 4)
    witnesses(fight.flag, numbers[2], "scoreflag", numbers[4])
  elseif kind == server.N_CDIS and leaver and game.numbers(info.data, 2)[2] == leaver.cn then
    for _, s in pairs(servers) do s.witness:disconnected(leaver.cn, leaver.doer) end
    leaver = nil
  end
end

local function update()
  endact()
  for _, s in pairs(servers) do
    -- An error would cancel the timer for good.
    local ok, why = xpcall(s.update, spaghetti.stackdumper, s)
    if not ok then text.log("%s: %s", s.domain, why) end
  end
end

local stats = {}

function stats.add(domain, host, port)
  port = port or server.SAUERBRATEN_MASTER_PORT
  assert(type(domain) == "string" and domain ~= "" and type(host) == "string" and host ~= "" and
    type(port) == "number" and port % 1 == 0 and port > 0 and port <= 0xFFFF, 'usage: require"stats.stats".add("DOMAIN", "HOST", PORT)')
  assert(not servers[domain], "there is already a stats server for " .. domain)
  if not next(servers) then
    hookacts()
    hookclients()
    hookmatches()
    hookfights()
    before("recordpacket", broadcast)
    spaghetti.later(TICK, update, true)
  end
  servers[domain] = StatsServer.new(domain, host, port)
end

return stats
