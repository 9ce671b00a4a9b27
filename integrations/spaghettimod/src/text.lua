-- The words of a line to a stats server, and random ones.

local text = {}

local MAXWORD = 100

-- Whatever a player or a stats server wrote enters a line as a word: never empty,
-- never with a space or a line end in it.
function text.word(s, maxlen)
  local word = s:sub(1, maxlen or MAXWORD):gsub(".", function(c) return engine.iscubeprint(c:byte()) == 0 and "_" end)
  return word ~= "" and word or "_"
end

-- Accounts' names and answers are ASCII, where nicknames have the game's characters.
function text.asciiword(s)
  return (text.word(s):gsub("[^!-~]", "_"))
end

-- A stats server's words, for a player or the log: without colours or line ends.
function text.sentence(s)
  return engine.filtertext(s:sub(1, 259), true, true)
end

local urandom = assert(io.open("/dev/urandom", "rb"))
urandom:setvbuf("no")

function text.randomhex(digits)
  return (urandom:read(digits / 2):gsub(".", function(c) return ("%02x"):format(c:byte()) end))
end

function text.log(format, ...)
  engine.writelog(format:format(...))
end

return text
