-- Files that are written whole or not at all, and that only their owner can read.

local posix = require"posix"

local disk = {}

function disk.read(path, maxlen)
  local file = io.open(path, "rb")
  if not file then return nil end
  local data = file:read(maxlen + 1)
  file:close()
  return data and #data <= maxlen and data or nil
end

local function sync(folder)
  local fd = posix.open(folder, posix.O_RDONLY)
  if fd then posix.fsync(fd) posix.close(fd) end
end

-- A durable write waits for the disk, and so is not for the middle of a game.
function disk.write(folder, name, data, durable)
  local part = folder .. "/part"
  os.remove(part)
  local fd = posix.open(part, posix.O_WRONLY + posix.O_CREAT + posix.O_EXCL, "rw-------")
  if not fd then return false end
  local ok = posix.write(fd, data) == #data and (not durable or posix.fsync(fd))
  posix.close(fd)
  if not ok or not os.rename(part, folder .. "/" .. name) then
    os.remove(part)
    return false
  end
  if durable then sync(folder) end
  return true
end

function disk.makefolder(path)
  return posix.mkdir(path) and posix.chmod(path, "rwx------")
end

function disk.list(folder) return engine.listdir(folder) or {} end
function disk.fullpath(path) return posix.realpath(path) or path end

-- Returns false if another process has the lock. A lock that is kept lasts until
-- this one ends, or opens and closes the file again.
function disk.lock(path, keep)
  local fd = posix.open(path, posix.O_RDWR + posix.O_CLOEXEC)
  if not fd then return true end
  local ours, _, errno = posix.fcntl(fd, posix.F_SETLK, { l_type = posix.F_WRLCK, l_whence = posix.SEEK_SET, l_start = 0, l_len = 0 })
  ours = ours or errno ~= posix.EAGAIN and errno ~= posix.EACCES
  if not ours or not keep then posix.close(fd) end
  return ours
end

return disk
