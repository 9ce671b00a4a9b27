// text.h: the lines that go to a stats server or to disk.

enum { SECOND = 1000, MINUTE = 60*SECOND, HOUR = 60*MINUTE, DAY = 24*HOUR }; // in milliseconds

// Whatever a player or a stats server wrote enters a line as a word: never empty,
// never with a space or a line end in it.
struct word
{
    enum { MAXLEN = 100 };

    char s[MAXLEN+1];

    word(const char *src, int maxlen = MAXLEN)
    {
        int len = 0;
        for(; src[len] && len < maxlen; len++) s[len] = iscubeprint(uchar(src[len])) ? src[len] : '_';
        if(!len) s[len++] = '_';
        s[len] = '\0';
    }
};

// Accounts' names and answers are ASCII, where nicknames have the game's characters.
struct asciiword : word
{
    asciiword(const char *src) : word(src)
    {
        for(char *c = s; *c; c++) if(*c <= ' ' || *c > '~') *c = '_';
    }
};

// A stats server's words, for a player or the log: without colours or line ends.
struct sentence
{
    string s;

    sentence(const char *src) { filtertext(s, src, true, true, sizeof(s) - 1); }
};

struct text : vector<char>
{
    void add(const vector<char> &more) { put(more.getbuf(), more.length()); }

    void addv(const char *fmt, va_list args)
    {
        char buf[2*MAXSTRLEN];
        vformatstring(buf, fmt, args, sizeof(buf));
        put(buf, strlen(buf));
    }

    void addf(const char *fmt, ...) PRINTFARGS(2, 3)
    {
        va_list args;
        va_start(args, fmt);
        addv(fmt, args);
        va_end(args);
    }

    // The result lasts until the text changes.
    const char *str()
    {
        vector<char>::add('\0');
        pop();
        return getbuf();
    }
};

bool ishex(const char *s, size_t minlen, size_t maxlen)
{
    size_t len = strlen(s);
    return len >= minlen && len <= maxlen && strspn(s, "0123456789abcdefABCDEF") == len;
}

// Returns what follows the verb, or NULL if the line has another.
const char *after(const char *verb, const char *line)
{
    size_t len = strlen(verb);
    if(strncmp(line, verb, len) || (line[len] && line[len] != ' ')) return NULL;
    return line[len] ? &line[len+1] : &line[len];
}

// A pause that doubles each time that it is taken.
struct backoff
{
    int shortest, longest, pause, since;

    backoff(int shortest, int longest) : shortest(shortest), longest(longest), pause(0), since(0) {}

    void take() { pause = clamp(2*pause, shortest, longest); since = totalmillis; }
    void reset() { pause = 0; }
    bool over() const { return uint(totalmillis - since) >= uint(pause); }
};
