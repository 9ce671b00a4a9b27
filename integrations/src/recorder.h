// recorder.h: the witness. It follows the game, and writes what changes into the
// record of the match under way. It judges nothing.

// A client as it was last seen. Seats are kept between matches too.
struct seat
{
    int cn;
    uint serial;
    bool silent;
    int privilege;
    uint giver;       // the serial of whoever gave the privilege, or 0
    connection *conn; // NULL between matches
};

struct recorder
{
    enum { EMPTYTIME = 70*SECOND }; // longer than a player may be away

    logins &accounts;
    archive &past;
    record *match; // NULL between matches
    vector<seat> seats;
    vector<int> spies; // clients who are hidden from the others, and so have no seat
    uint lastserial;
    int lock, speed, limit, emptysince;
    bool paused;
    bool started;       // the match has passed record::START
    bool lineupchanged; // since this was last cleared

    recorder(logins &accounts, archive &past) : accounts(accounts), past(past), match(NULL), lastserial(0), lock(MM_OPEN), speed(100), limit(0), emptysince(0), paused(false), started(false), lineupchanged(false) {}

    seat *seatof(int cn)
    {
        loopv(seats) if(seats[i].cn == cn) return &seats[i];
        return NULL;
    }

    connection *connectionof(int cn)
    {
        seat *s = seatof(cn);
        return s ? s->conn : NULL;
    }

    // Returns the word for a doer of something to a subject, which may be NULL.
    const char *by(int doer, connection *subject)
    {
        switch(doer)
        {
            case SERVER: return "server";
            case VOTE: return "vote";
            case TIMEOUT: return "timeout";
        }
        connection *c = connectionof(doer);
        if(!c) return "operator";
        c->weight++;
        if(c != subject) c->needed = true;
        return c->id;
    }

    // Writes an event that changes who takes part.
    void lineup(connection *c, const char *fmt, ...) PRINTFARGS(3, 4)
    {
        va_list args;
        va_start(args, fmt);
        match->notev(record::ALWAYS, c, fmt, args);
        va_end(args);
        lineupchanged = true;
    }

    // Arriving and leaving

    // The game gives a newcomer the score of whoever has its address and nickname.
    connection *namesake(const connection &c)
    {
        connection *found = NULL;
        loopv(match->connections)
        {
            connection *o = match->connections[i];
            if(o->played && !o->bot && o->ip == c.ip && !strcmp(o->nick, c.nick) && (!found || found->cn < 0)) found = o;
        }
        return found;
    }

    void join(seat &s, clientinfo *ci)
    {
        connection &c = *(s.conn = match->addconnection());
        c.serial = s.serial;
        c.cn = s.cn;
        c.bot = isbot(ci);
        copystring(c.nick, word(ci->name, 32).s);
        if(!c.bot)
        {
            c.ip = getclientip(c.cn);
            c.same = namesake(c);
        }
        lineup(&c, "join %s", c.id);
        loggedin(s.cn);
    }

    void loggedin(int cn)
    {
        connection *c = connectionof(cn);
        session *s = accounts.of(cn);
        if(!c || c->account[0] || !s || !s->hasticket()) return;
        match->tick();
        copystring(c->account, asciiword(s->name).s);
        lineup(c, "login %s %s %s", c->id, s->ticket, c->account);
    }

    void arrive(clientinfo *ci, int doer)
    {
        seat s = { ci->clientnum, ++lastserial, false, PRIV_NONE, 0, NULL };
        // A match that was given up as empty goes on for the newcomer, in a new record.
        if(!match && !interm && seats.empty()) begin();
        seats.add(s);
        if(match)
        {
            match->tick();
            join(seats.last(), ci);
        }
        lookat(seats.last(), ci, doer);
    }

    void depart(seat &s, int doer)
    {
        if(connection *c = s.conn)
        {
            c->kicked = doer != s.cn && doer != TIMEOUT;
            c->cn = -1;
            if(c->played || c->needed || (c->kicked && c->same)) lineup(c, "leave %s %s", c->id, by(doer, c));
            else match->drop(c);
        }
        past.left(s.serial);
        seats.remove(&s - seats.getbuf());
    }

    void connected(clientinfo *ci)
    {
        arrive(ci, ci->clientnum);
        look(SERVER);
    }

    void disconnected(clientinfo *ci, int doer)
    {
        spies.removeobj(ci->clientnum);
        seat *s = seatof(ci->clientnum);
        if(!s) return;
        if(match) match->tick();
        if(!isthrownout(ci)) doer = s->silent ? int(TIMEOUT) : s->cn;
        else if(doer == s->cn) doer = SERVER; // for a bad packet
        depart(*s, doer);
        look(SERVER); // the game unlocks and resumes when its last master has gone
    }

    // Looking for changes

    void lookatteam(connection &c, clientinfo *ci, int doer)
    {
        if(!m_teammode || !strncmp(c.team, ci->team, MAXTEAMLEN)) return;
        copystring(c.team, ci->team, MAXTEAMLEN+1);
        lineup(&c, "team %s %s %s", c.id, by(doer, &c), word(c.team).s);
        loopv(match->teams) if(!strcmp(match->teams[i].name, c.team)) return;
        record::team &t = match->teams.add();
        copystring(t.name, c.team);
        t.total = 0;
        if(connection *d = connectionof(doer)) if(match->teams.length() > 2) d->weight += record::MAXEVENTS/record::MAXTEAMNAMES;
    }

    void lookat(seat &s, clientinfo *ci, int doer)
    {
        connection *c = s.conn;
        if(ci->privilege != s.privilege)
        {
            int giver = doer == SERVER && ci->privilege > s.privilege ? s.cn : doer; // an auth server has confirmed a claim
            seat *other = giver != s.cn ? seatof(giver) : NULL;
            s.giver = other ? other->serial : 0;
            s.privilege = ci->privilege;
            if(c) match->note(record::ALWAYS, c, "privilege %s %s %d", c->id, by(giver, c), min(s.privilege, int(PRIV_ADMIN)));
        }
        if(!c) return;
        if(strcmp(c->nick, ci->name) && strcmp(c->nick, word(ci->name, 32).s))
        {
            copystring(c->nick, word(ci->name, 32).s);
            lineupchanged = true;
        }
        // The team of someone who has only watched says nothing, and could fill the record.
        if(c->played || isplaying(ci)) lookatteam(*c, ci, c->played ? doer : SERVER);
        if(isplaying(ci) == c->playing) return;
        c->playing = !c->playing;
        c->played = true;
        if(!c->playing) c->settled = true;
        lineup(c, "%s %s %s", c->playing ? "play" : "spectate", c->id, by(doer, c));
    }

    // A spy seems to leave, and then acts as the operator. One who has played in this
    // match stays in it as a watcher, or a loser could hide and end it as an outsider.
    void lookforspies()
    {
        loopvrev(spies) if(!ishidden(getinfo(spies[i])))
        {
            int cn = spies.remove(i);
            arrive(getinfo(cn), cn);
        }
        loopvrev(seats)
        {
            seat &s = seats[i];
            if(!ishidden(getinfo(s.cn)) || (s.conn && s.conn->played)) continue;
            spies.add(s.cn);
            depart(s, s.cn);
        }
    }

    void lookatscores()
    {
        loopv(match->teams)
        {
            record::team &t = match->teams[i];
            int total = teamtotal(t.name);
            if(total != t.total) match->note(record::DETAIL, NULL, "score %s %d", word(t.name).s, t.total = total);
        }
    }

    void lookatsettings(int doer)
    {
        if(lock != lockmode()) match->note(record::ALWAYS, NULL, "lock %s %d", by(doer, NULL), lock = lockmode());
        if(speed != gamespeed) match->note(record::ALWAYS, NULL, "speed %s %d", by(doer, NULL), speed = gamespeed);
        if(paused != gamepaused) match->note(record::ALWAYS, NULL, "%s %s", (paused = gamepaused) ? "pause" : "resume", by(doer, NULL));
        if(limit != timelimit()) match->note(record::ALWAYS, NULL, "limit %s %d", by(doer, NULL), limit = timelimit());
    }

    // Writes down all that has changed as the doer's.
    void look(int doer)
    {
        if(match)
        {
            match->tick();
            if(!started && match->gametime >= record::START) start();
        }
        loopvrev(seats)
        {
            if(clientinfo *ci = getinfo(seats[i].cn)) lookat(seats[i], ci, doer);
            else depart(seats[i], doer); // a bot
        }
        lookforspies();
        loopv(bots) if(bots[i] && !seatof(bots[i]->clientnum)) arrive(bots[i], doer);
        if(!match) return;
        lookatsettings(doer);
        lookatscores();
        if(!match->stopped && seats.empty()) emptysince = totalmillis;
        match->stopped = paused || seats.empty();
        if(match->full()) giveup();
    }

    // The match's beginning and end

    void begin()
    {
        if(!recordable()) return;
        match = new record;
        lock = MM_OPEN;
        speed = 100;
        paused = started = false;
        limit = match->limit;
        lookatsettings(SERVER);
        loopv(seats) join(seats[i], getinfo(seats[i].cn));
        loopv(seats)
        {
            seat &s = seats[i];
            lookat(s, getinfo(s.cn), SERVER);
            s.conn->settled = true;
            int giver = SERVER;
            loopvj(seats) if(seats[j].serial == s.giver) giver = seats[j].cn;
            if(s.privilege) match->note(record::ALWAYS, s.conn, "privilege %s %s %d", s.conn->id, by(giver, s.conn), min(s.privilege, int(PRIV_ADMIN)));
        }
    }

    void start()
    {
        started = lineupchanged = true;
        loopv(seats) seats[i].conn->contender = seats[i].conn->playing;
    }

    void end(const char *doer, const char *how)
    {
        match->note(record::ALWAYS, NULL, "end %s %s", doer, how);
        match->ended = true;
        loopv(seats) seats[i].conn = NULL;
        past.add(match, !strcmp(how, "map"));
        match = NULL;
    }

    void giveup()
    {
        connection *c = match->flooder();
        end(c ? c->id : "server", "forced");
    }

    void infavour(int cn)
    {
        if(connection *c = connectionof(cn)) match->note(record::ALWAYS, c, "vote %s", c->id);
    }

    void mapends(int doer, const char *nextmap, int nextmode)
    {
        look(doer);
        if(!match) return;
        if(doer == VOTE) loopv(seats) if(votedfor(getinfo(seats[i].cn), nextmap, nextmode)) infavour(seats[i].cn);
        end(by(doer, NULL), "map");
    }

    void intermission(int doer, bool early)
    {
        if(early) limit = timelimit(); // the game ends a match early by moving its limit
        look(doer);
        if(!match) return;
        if(early && doer != SERVER) end(by(doer, NULL), "forced");
        else end("server", early ? "score" : "time");
    }

    void update()
    {
        look(SERVER);
        if(!match) return;
        if(seats.empty() && totalmillis - emptysince >= EMPTYTIME) end("server", "empty");
        else if(match->realtime >= record::MAXLENGTH) end("server", "stop");
    }
};
