// disk.h: files that are written whole or not at all, while the game goes on.

struct filepath : text
{
    filepath(const char *folder, const char *name, const char *suffix = "") { addf("%s/%s%s", folder, name, suffix); }
};

// These two block, and are for tasks.

bool readwhole(const char *path, text &data, int maxlen)
{
    FILE *f = fopen(path, "rb");
    if(!f) return false;
    char chunk[4096];
    for(size_t len; data.length() <= maxlen && (len = fread(chunk, 1, sizeof(chunk), f)) > 0;) data.put(chunk, len);
    bool ok = !ferror(f) && data.length() <= maxlen;
    fclose(f);
    return ok;
}

bool writewhole(const char *folder, const char *name, const vector<char> &data)
{
    filepath part(folder, "part");
    remove(part.str());
    if(writedurably(part.str(), data) && renamedurably(part.str(), filepath(folder, name).str(), folder)) return true;
    remove(part.str());
    return false;
}

// Changes the files of one folder, one at a time and in the order asked.
struct disk : task
{
    struct change
    {
        string name;
        text data; // none removes the file
    };

    string folder;       // empty while there is none
    bool given;          // open() has been called
    vector<change *> waiting;
    change *current;
    bool ok, warned;

    disk() : given(false), current(NULL), ok(true), warned(false) { folder[0] = '\0'; }

    // Changes wait for this. With an empty path, they are all dropped.
    void open(const char *path)
    {
        copystring(folder, path);
        given = true;
    }

    // Takes the data. A stalled disk holds at most one change for each file.
    void put(const char *id, const char *suffix, text &data)
    {
        change *c = new change;
        formatstring(c->name, "%s%s", id, suffix);
        c->data.move(data);
        loopvrev(waiting) if(!strcmp(waiting[i]->name, c->name)) delete waiting.remove(i);
        waiting.add(c);
        update();
    }

    void erase(const char *id, const char *suffix)
    {
        text none;
        put(id, suffix, none);
    }

    void run()
    {
        if(current->data.empty()) remove(filepath(folder, current->name).str());
        else ok = writewhole(folder, current->name, current->data);
    }

    void update()
    {
        if(finished())
        {
            if(!ok && !warned) logoutf("cannot write to %s: matches are kept in memory, and one that waits there is lost if the server stops", folder);
            warned = !ok;
            DELETEP(current);
        }
        if(busy || !given) return;
        if(!folder[0]) waiting.deletecontents();
        if(!current && waiting.length()) current = waiting.remove(0);
        if(current) start();
    }
};
