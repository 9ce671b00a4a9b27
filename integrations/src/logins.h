// logins.h: players prove their accounts to a stats server, and earn tickets.
//
// No state is shared with the master's link or with clientinfo::authreq, so
// these requests and a player's /auth never cancel each other.

// Pairs of an id and a word, sent several to a line.
struct batch
{
    enum { MAXLEN = 16*1024, WAITTIME = 100 };

    const char *verb;
    text pairs;
    int started;

    batch(const char *verb) : verb(verb), started(0) {}

    void add(uint id, const char *s)
    {
        if(pairs.empty()) started = totalmillis;
        pairs.addf(" %u %s", id, asciiword(s).s);
    }

    void flush(text &out)
    {
        if(pairs.empty() || (totalmillis - started < WAITTIME && pairs.length() < MAXLEN)) return;
        out.addf("%s", verb);
        out.add(pairs);
        out.addf("\n");
        pairs.setsize(0);
    }
};

// What one stats server knows of one connected player.
struct session
{
    enum { IDLE = 0, REQUESTED, CHALLENGED, ANSWERED, CONFIRMED };
    enum { RENEWSECONDS = 12*60*60, TICKETSECONDS = 24*60*60 - 60 };

    int state;
    uint id;
    string name;
    bool known; // name was confirmed, if perhaps on an earlier link
    string ticket, nextticket;
    uint issued; // in totalsecs
    int tries, firsttry;

    session() : state(IDLE), id(0), known(false), issued(0), tries(0), firsttry(0) { name[0] = ticket[0] = nextticket[0] = '\0'; }

    bool hasticket() const { return ticket[0] && totalsecs - issued < TICKETSECONDS; }
    bool wantslogin() const { return state == IDLE || (state == CONFIRMED && totalsecs - issued >= RENEWSECONDS); }
};

struct logins
{
    enum { MAXTRIES = 5, TRYTIME = 10*SECOND }; // one player cannot use up the link's rate

    const char *domain;
    bool open; // the link takes logins
    session sessions[MAXCLIENTS];
    batch requests, answers;
    uint lastid;

    logins(const char *domain) : domain(domain), open(false), requests("reqauth"), answers("confauth"), lastid(0) {}

    // Bots are numbered from MAXCLIENTS up, and have no session.
    session *of(int cn) { return cn >= 0 && cn < MAXCLIENTS ? &sessions[cn] : NULL; }

    int find(uint id, int state) const
    {
        loopi(MAXCLIENTS) if(sessions[i].state == state && sessions[i].id == id) return i;
        return -1;
    }

    void prompt(int cn)
    {
        session *s = of(cn);
        if(!open || !s || !s->wantslogin()) return;
        s->tries = 0;
        sendf(cn, 1, "ris", N_REQAUTH, domain);
    }

    void promptall() { loopv(clients) prompt(clients[i]->clientnum); }

    void forget(int cn) { if(session *s = of(cn)) *s = session(); }

    // Tickets outlive the link, and all else begins again.
    void setopen(bool now)
    {
        open = now;
        requests.pairs.setsize(0);
        answers.pairs.setsize(0);
        loopi(MAXCLIENTS) sessions[i].state = session::IDLE;
        promptall();
    }

    void offered(int cn, const char *user)
    {
        session *s = of(cn);
        string name;
        filtertext(name, user, false, false, word::MAXLEN);
        if(!s || !name[0]) return;
        if(!s->tries || uint(totalmillis - s->firsttry) >= TRYTIME) { s->tries = 0; s->firsttry = totalmillis; }
        if(++s->tries > MAXTRIES) return;

        // A score cannot be passed on to another account.
        if(s->known && strcasecmp(s->name, name)) tell(cn, domain, "you are playing as '%s'; reconnect to change that", s->name);
        else if(!open) tell(cn, domain, "not connected to the stats server");
        else
        {
            if(!++lastid) lastid = 1;
            s->id = lastid;
            s->state = session::REQUESTED;
            s->nextticket[0] = '\0';
            copystring(s->name, name);
            requests.add(s->id, name);
        }
    }

    void answered(int cn, uint id, const char *answer)
    {
        session *s = of(cn);
        if(!s || s->state != session::CHALLENGED || s->id != id) return;
        s->state = session::ANSWERED;
        answers.add(id, answer);
    }

    void challenged(uint id, const char *challenge)
    {
        int cn = find(id, session::REQUESTED);
        if(cn < 0) return;
        sessions[cn].state = session::CHALLENGED;
        sendf(cn, 1, "risis", N_AUTHCHAL, domain, id, challenge);
    }

    void ticketed(uint id, const char *ticket)
    {
        if(session *s = of(find(id, session::ANSWERED))) copystring(s->nextticket, asciiword(ticket).s);
    }

    // Returns the client's number, or -1.
    int succeeded(uint id)
    {
        int cn = find(id, session::ANSWERED);
        if(cn < 0) return -1;
        session &s = sessions[cn];
        s.state = session::CONFIRMED;
        s.known = true;
        s.issued = totalsecs;
        copystring(s.ticket, s.nextticket);
        tell(cn, domain, "authenticated as '%s'", s.name);
        return cn;
    }

    void failed(uint id)
    {
        for(int state = session::REQUESTED; state < session::CONFIRMED; state++)
        {
            int cn = find(id, state);
            if(cn < 0) continue;
            session &s = sessions[cn];
            s.state = session::IDLE;
            if(!s.hasticket()) tell(cn, domain, "the key for '%s' was refused, so your stats will not be stored", s.name);
        }
    }

    bool waiting() const { return requests.pairs.length() || answers.pairs.length(); }

    void flush(text &out)
    {
        requests.flush(out);
        answers.flush(out);
    }
};
