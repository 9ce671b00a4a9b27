// record.h: one match as it is written down, and its text.

// One stay on the server of one player or bot.
struct connection
{
    enum { NUMWEAPONS = GUN_PISTOL+1, MAXSHOTS = 100000, MAXDAMAGE = 10000000 };
    struct weapon { int shots, damage, shotdamage; };

    int number;
    char id[8];  // the number, as a word
    uint serial; // the same in every match that the connection sees
    int cn;      // -1 once it has left
    uint ip;
    bool bot;
    char nick[word::MAXLEN+1], account[word::MAXLEN+1], team[word::MAXLEN+1];
    connection *same;

    // These start from nothing, whatever score the game has restored or copied.
    int frags, deaths, flags, teamkills;
    weapon weapons[NUMWEAPONS];

    bool playing;   // now, or when it left
    bool played;    // at any time
    bool contender; // it was playing at the start
    bool kicked;
    bool settled;   // it is not one to put back in play
    bool needed;    // another's event or line names it
    int events;     // those that happened to it
    int weight;     // how much of the record's room its acts have taken, in lines

    bool hasaccount(const char *name) const { return account[0] && !strcasecmp(account, name); }

    weapon total() const
    {
        weapon sum = { 0, 0, 0 };
        loopi(NUMWEAPONS) { sum.damage += weapons[i].damage; sum.shotdamage += weapons[i].shotdamage; }
        return sum;
    }
};

struct record
{
    enum
    {
        START = 30*SECOND,
        // Somewhat under what a stats server takes, to leave room for the end.
        // A death takes two events, so nobody can reach the 100,000 that it refuses.
        MAXCONNECTIONS = 1000, MAXTEAMNAMES = 250, MAXEVENTS = 190000, MAXEVENTBYTES = 7<<20, MAXLENGTH = 6*DAY
    };
    enum { ALWAYS = 0, DETAIL }; // a record so far leaves out the detail

    struct event
    {
        connection *subject;
        int len, level, waited;
    };

    struct team
    {
        char name[MAXTEAMLEN+1];
        int total;
    };

    char id[IDLEN+1];
    int mode, limit;
    word map;
    vector<connection *> connections;
    vector<team> teams;
    vector<event> events;
    text lines; // of the events
    int nextnumber;

    bool ended;
    int gametime;     // of the latest event, or look at the clock
    int realtime;     // since the map began
    int lasttick;
    bool stopped;     // the game's clock stands still
    int waited;       // for this long since the last event

    record() : mode(gamemode), limit(timelimit()), map(smapname), nextnumber(0), ended(false), gametime(0), realtime(gamemillis), lasttick(totalmillis), stopped(false), waited(0)
    {
        randomhex(id, IDLEN);
    }
    ~record() { connections.deletecontents(); }

    connection *find(int number) const
    {
        loopv(connections) if(connections[i]->number == number) return connections[i];
        return NULL;
    }

    connection *addconnection()
    {
        connection *c = new connection();
        do c->number = nextnumber++ & 0xFFFF; while(find(c->number));
        formatstring(c->id, "%d", c->number);
        c->weight = MAXEVENTS/MAXCONNECTIONS;
        return connections.add(c);
    }

    void tick()
    {
        if(ended) return;
        int passed = totalmillis - lasttick;
        lasttick = totalmillis;
        realtime += passed;
        if(stopped) waited += passed;
        gametime = max(gametime, gamemillis);
    }

    void notev(int level, connection *subject, const char *fmt, va_list args)
    {
        if(int millis = waited)
        {
            waited = 0;
            note(ALWAYS, NULL, "wait %d", millis);
            events.last().waited = millis;
        }
        int start = lines.length();
        lines.addf("event %d ", gametime);
        lines.addv(fmt, args);
        lines.addf("\n");
        event e = { subject, lines.length() - start, level, 0 };
        events.add(e);
        if(subject) subject->events++;
    }

    void note(int level, connection *subject, const char *fmt, ...) PRINTFARGS(4, 5)
    {
        va_list args;
        va_start(args, fmt);
        notev(level, subject, fmt, args);
        va_end(args);
    }

    // Takes a connection out again, so that watchers who come and go cannot fill the record.
    void drop(connection *c)
    {
        int first = events.length(), from = lines.length();
        for(int left = c->events; left > 0;)
        {
            from -= events[--first].len;
            if(events[first].subject == c) left--;
        }
        int kept = first, to = from;
        for(int i = first; i < events.length(); i++)
        {
            event e = events[i];
            if(e.subject != c)
            {
                memmove(&lines[to], &lines[from], e.len);
                to += e.len;
                events[kept++] = e;
            }
            from += e.len;
        }
        events.setsize(kept);
        for(; events.length() && events.last().waited; events.pop())
        {
            waited += events.last().waited;
            to -= events.last().len;
        }
        lines.setsize(to);
        connections.removeobj(c);
        delete c;
    }

    bool full() const
    {
        return connections.length() >= MAXCONNECTIONS || teams.length() >= MAXTEAMNAMES || events.length() >= MAXEVENTS || lines.length() >= MAXEVENTBYTES;
    }

    // The connection that did most to fill the record. Those from one address count together.
    connection *flooder() const
    {
        connection *worst = NULL;
        int most = -1;
        loopv(connections)
        {
            connection *c = connections[i];
            if(c->bot) continue;
            int weight = c->weight; // twice, to choose within the address
            loopvj(connections) if(!connections[j]->bot && connections[j]->ip == c->ip) weight += connections[j]->weight;
            if(weight > most) { worst = c; most = weight; }
        }
        return worst;
    }

    bool worthsending() const
    {
        if(gametime >= START) loopv(connections) if(connections[i]->played && !connections[i]->bot) return true;
        return false;
    }

    // Prints all but the first line, with the events up to a level. The last ones
    // can be followed by one that has not happened.
    void print(text &out, int level, const char *further = NULL) const
    {
        out.addf("game %d %s %d %d\n", mode, map.s, limit, realtime);
        loopv(connections)
        {
            const connection &c = *connections[i];
            connection::weapon sum = c.total();
            out.addf("player %s %s %s %s %d %d %d %d %d %d", c.id, c.nick, c.bot ? "bot" : "human", c.same ? c.same->id : "-",
                c.frags, c.deaths, c.flags, c.teamkills, sum.damage, sum.shotdamage);
            if(level == ALWAYS && c.cn >= 0) out.addf(" %d", c.cn);
            out.addf("\n");
        }
        if(level == DETAIL)
        {
            loopv(connections) loopj(connection::NUMWEAPONS)
            {
                const connection::weapon &w = connections[i]->weapons[j];
                if(w.shots || w.damage) out.addf("weapon %s %d %d %d %d\n", connections[i]->id, j, w.shots, w.damage, w.shotdamage);
            }
            out.add(lines);
        }
        else for(int i = 0, at = 0; i < events.length(); at += events[i++].len)
        {
            if(events[i].level <= level) out.put(&lines[at], events[i].len);
        }
        if(waited) out.addf("event %d wait %d\n", gametime, waited);
        if(further) out.addf("event %d %s\n", gametime, further);
        out.addf("endrecord\n");
    }
};
