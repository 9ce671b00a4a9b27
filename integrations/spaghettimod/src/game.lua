-- What is asked of the game or done to it, beyond reading the plain fields of a client.

local putf = require"std.putf"

local game = {}

-- Who acts, if it is not a player. A player is their client number.
game.SERVER, game.OPERATOR, game.VOTE, game.TIMEOUT = "server", "operator", "vote", "timeout"

function game.isbot(ci) return ci.state.aitype ~= server.AI_NONE end
function game.isplaying(ci) return ci.state.state ~= engine.CS_SPECTATOR end
function game.recordable() return server.smapname ~= "" and not server.m_edit and not server.m_demo end
function game.timelimit() return server.m_timed and server.gamelimit or 0 end

function game.lockmode()
  if cs.serverpass ~= "" then return server.MM_PASSWORD end
  return math.max(server.MM_OPEN, math.min(server.mastermode, server.MM_PRIVATE))
end

-- Returns players and bots.
function game.clients()
  local all = {}
  for i = 0, server.clients:length() - 1 do all[i + 1] = server.clients[i] end
  return all
end

function game.teamtotal(team)
  if server.smode and server.smode:hidefrags() then return server.smode:getteamscore(team) end
  local info = server.addteaminfo(team) -- the only way that a script has to look one up
  return info and info.frags or 0
end

-- Whether a client has stopped answering. ENet asks twice a second.
function game.issilent(cn)
  local peer = engine.getclientpeer(cn)
  return peer and peer.lastReceiveTime ~= 0 and (engine.enet_time_get() - peer.lastReceiveTime) % 0x100000000 > 3000
end

-- Whether it is the server that ends the connection of a client who is leaving.
function game.isthrownout(cn)
  local peer = engine.getclientpeer(cn)
  return peer and peer.state ~= engine.ENET_PEER_STATE_DISCONNECTED
end

function game.send(cn, ...)
  engine.sendpacket(cn, 1, putf({ 100, r = 1 }, ...):finalize(), -1)
end

-- Shows a line to a player. The client prints it, and never runs it.
function game.tell(cn, domain, format, ...)
  game.send(cn, server.N_SERVMSG, "\fs\f2" .. domain .. ":\fr " .. format:format(...))
end

-- Lets a client play on a team, at no cost to its score.
function game.field(ci, team)
  if server.m_teammode and ci.team ~= team and server.addteaminfo(team) then
    if game.isplaying(ci) then -- and so stands in the other team's base
      if server.smode then server.smode:leavegame(ci, false) end
      ci.state.state = engine.CS_DEAD
      ci.state:respawn()
      game.send(-1, server.N_FORCEDEATH, ci.clientnum)
    end
    ci.team = team
    server.aiman.changeteam(ci)
    game.send(-1, server.N_SETTEAM, ci.clientnum, team, -1)
  end
  if not game.isplaying(ci) then server.unspectate(ci) end
end

-- Returns the first few numbers of a packet, as far as they are from 0 to 32767.
function game.numbers(data, count)
  local numbers, at = {}, 1
  for i = 1, count do
    local first, low, high = data:byte(at, at + 2)
    if first == 0x80 and high then numbers[i], at = low + 256 * high, at + 3
    else numbers[i], at = first, at + 1 end
  end
  return numbers
end

return game
