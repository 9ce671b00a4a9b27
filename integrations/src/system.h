// system.h: threads, random numbers and files, for Windows and for all the rest.

#ifdef WIN32

typedef HANDLE threadhandle;
typedef DWORD threadresult;
#define STATS_THREADCALL WINAPI

bool startthread(threadhandle &t, LPTHREAD_START_ROUTINE run, void *arg) { return (t = CreateThread(NULL, 0, run, arg, 0, NULL)) != NULL; }
void jointhread(threadhandle t) { WaitForSingleObject(t, INFINITE); CloseHandle(t); }
void sleepseconds(int n) { Sleep(n*SECOND); }

bool randombytes(uchar *buf, int len)
{
    static HCRYPTPROV source = 0;
    if(!source && !CryptAcquireContext(&source, NULL, NULL, PROV_RSA_FULL, CRYPT_VERIFYCONTEXT)) return false;
    return CryptGenRandom(source, len, buf) != 0;
}

bool makefolder(const char *path) { return CreateDirectoryA(path, NULL) != 0; }
void removefolder(const char *path) { RemoveDirectoryA(path); }

void fullpath(const char *path, text &full)
{
    char buf[MAX_PATH];
    full.addf("%s", _fullpath(buf, path, sizeof(buf)) ? buf : path);
}

// The file is as private as its folder, whose permissions it inherits.
bool writedurably(const char *path, const vector<char> &data)
{
    HANDLE f = CreateFileA(path, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if(f == INVALID_HANDLE_VALUE) return false;
    DWORD written = 0;
    bool ok = WriteFile(f, data.getbuf(), data.length(), &written, NULL) && int(written) == data.length() && FlushFileBuffers(f);
    return CloseHandle(f) && ok;
}

bool renamedurably(const char *from, const char *to, const char *folder)
{
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}

// Returns false if another process has the lock. A lock that is kept lasts until this one ends.
bool lockfile(const char *path, bool keep)
{
    HANDLE f = CreateFileA(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if(f == INVALID_HANDLE_VALUE) return true;
    const DWORD pasttheend = 1<<30; // a locked byte cannot be read
    bool ours = LockFile(f, pasttheend, 0, 1, 0) != 0;
    if(!ours || !keep) CloseHandle(f);
    return ours;
}

#else

typedef pthread_t threadhandle;
typedef void *threadresult;
#define STATS_THREADCALL

bool startthread(threadhandle &t, void *(*run)(void *), void *arg) { return !pthread_create(&t, NULL, run, arg); }
void jointhread(threadhandle t) { pthread_join(t, NULL); }
void sleepseconds(int n) { sleep(n); }

bool randombytes(uchar *buf, int len)
{
    static int source = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
    return read(source, buf, len) == len;
}

bool makefolder(const char *path) { return !mkdir(path, 0700); }
void removefolder(const char *path) { rmdir(path); }

void fullpath(const char *path, text &full)
{
    char *real = realpath(path, NULL);
    full.addf("%s", real ? real : path);
    free(real);
}

// Only its owner can read the file.
bool writedurably(const char *path, const vector<char> &data)
{
    int f = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if(f < 0) return false;
    bool ok = write(f, data.getbuf(), data.length()) == data.length() && !fsync(f);
    return !close(f) && ok;
}

bool renamedurably(const char *from, const char *to, const char *folder)
{
    if(rename(from, to)) return false;
    int f = open(folder, O_RDONLY | O_CLOEXEC);
    if(f >= 0) { fsync(f); close(f); }
    return true;
}

// Returns false if another process has the lock. A lock that is kept lasts until this one ends.
bool lockfile(const char *path, bool keep)
{
    int f = open(path, O_RDONLY | O_CLOEXEC);
    if(f < 0) return true;
    bool ours = !flock(f, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK;
    if(!ours || !keep) close(f);
    return ours;
}

#endif

// Work that may block is done on a thread of its own. From start() until
// finished() has returned true, the game leaves the task's fields alone.
struct task
{
    threadhandle thread;
    bool busy;
    volatile int done; // only a hint: joining the thread is what makes its work visible

    task() : busy(false), done(0) {}
    virtual ~task() {}

    virtual void run() = 0;

    static threadresult STATS_THREADCALL enter(void *self)
    {
        ((task *)self)->run();
        ((task *)self)->done = 1;
        return 0;
    }

    void start()
    {
        if(busy) return;
        done = 0;
        busy = startthread(thread, enter, this);
    }

    bool finished()
    {
        if(!busy || !done) return false;
        jointhread(thread);
        busy = false;
        return true;
    }
};

// Writes an even number of digits, at most 64, and a NUL.
bool randomhex(char *hex, int digits)
{
    uchar bytes[32];
    hex[0] = '\0';
    if(!randombytes(bytes, digits/2)) return false;
    loopi(digits/2) nformatstring(&hex[2*i], 3, "%02x", bytes[i]);
    return true;
}
