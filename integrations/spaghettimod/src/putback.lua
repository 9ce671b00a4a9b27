-- The one thing that is done to the game. A locked server makes a watcher of
-- whoever reconnects, so a contender who does is put back in play.

local game, Record = require"stats.game", require"stats.record"

-- While nobody can log in, the game's own test has to do: the address and the nickname.
local function identifiable(witness, c) return not c.bot and (c.account or not witness.logins.open) end

local function sameplayer(newcomer, c)
  if newcomer.account then return Record.hasaccount(c, newcomer.account) end
  return c.ip == newcomer.ip and c.nick == newcomer.nick
end

-- Returns the connection whose place a newcomer can take. There is none while
-- the player still plays on a connection that answers: nobody gets two bodies.
local function vacated(witness, newcomer)
  local last, contender
  for _, c in ipairs(witness.match.connections) do
    if c ~= newcomer and c.played and sameplayer(newcomer, c) then
      if c.kicked or c.playing and c.cn and not c.seat.silent then return nil end
      last, contender = c, contender or c.contender
    end
  end
  return contender and last.playing and last or nil
end

-- Puts back one player at most, since that changes the seats.
return function(witness)
  for _, seat in ipairs(witness.match and witness.seats or {}) do
    local c = seat.conn
    if not c.settled and identifiable(witness, c) then
      local old = vacated(witness, c)
      -- Someone who has joined an open game goes to their old team at once, or not at all.
      c.settled = old ~= nil or c.played
      if old then
        game.field(server.getinfo(c.cn), old.team)
        if old.cn then engine.disconnect_client(old.cn, engine.DISC_TIMEOUT) end
        return witness:look(game.SERVER)
      end
    end
  end
end
