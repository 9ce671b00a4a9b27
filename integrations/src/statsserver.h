// statsserver.h: one stats server, and the talk on its link.

struct statsserver : link
{
    enum
    {
        KEYTIME = 10*SECOND, // a stats server that is silent for this long knows no keys
        REGTIME = HOUR, MINREFUSAL = 5*SECOND, MAXREFUSAL = MINUTE,
        TALKTICK = 10, IDLETICK = 200, UPKEEPTIME = 500, SOFARTIME = 5*SECOND, BALANCETIME = 2*SECOND, SAVETIME = 10*SECOND,
        MAXBACKLOG = 64*1024 // bytes on their way, past which a record so far waits
    };
    enum { UNASKED = 0, ASKED, ANSWERED, PROVEN, IGNORED }; // the key, on this link

    const char *domain;
    int privilege;

    keyfinder identity;
    vector<char> publickey; // empty until the key is found
    int keystate, keyasked;
    backoff refusal;
    bool registered;
    int nextreg;

    logins accounts;
    outbox unsent;
    archive past;
    recorder witness;
    statsline fallback;
    int lastupdate, lastupkeep, lastsofar, lastbalance, lastsave;

    statsserver(const char *name, const char *host, int port, int privilege)
      : link(host, port), domain(newstring(name)), privilege(privilege), keystate(UNASKED), keyasked(0), refusal(MINREFUSAL, MAXREFUSAL), registered(false), nextreg(0),
        accounts(domain), unsent(domain), past(unsent), witness(accounts, past), lastupdate(0), lastupkeep(0), lastsofar(0), lastbalance(0), lastsave(0)
    {
    }

    bool takesrecords() const { return registered && keystate == PROVEN; }
    bool takesstats() const { return registered && keystate == IGNORED; }

    // The key

    // This waits for the first frame, when the whole configuration has been read.
    void findkey()
    {
        if(!identity.busy)
        {
            identity.prepare(hostname, port);
            identity.start();
        }
        if(!identity.finished()) return;
        identity.explain(domain);
        calcpubkey(identity.key, publickey);
        unsent.files.open(identity.home);
        loopv(identity.refused) unsent.refused.add(new parcel(identity.refused[i]->id));
        identity.refused.deletecontents();
        loopv(identity.parcels) unsent.add(identity.parcels[i]);
    }

    void keychallenged(const char *challenge)
    {
        if((keystate != ASKED && keystate != IGNORED) || !ishex(&challenge[1], 1, keyfinder::KEYLEN)) return;
        vector<char> answer;
        ::answerchallenge(identity.key, challenge, answer);
        out.addf("confkey %s\n", answer.getbuf());
        keystate = ANSWERED;
    }

    void keysettled(int state)
    {
        keystate = state;
        registered = false;
        nextreg = totalmillis;
        fallback.clear();
        accounts.setopen(true);
    }

    void keyrefused(const char *reason)
    {
        if(keystate == UNASKED || keystate == PROVEN) return;
        if(refusal.pause < MAXREFUSAL) logoutf("%s: the server key was refused: %s", domain, sentence(reason).s);
        unlinked();
        refusal.take();
    }

    void introduce()
    {
        if(keystate == UNASKED && refusal.over())
        {
            out.addf("reqkey %s\n", publickey.getbuf());
            keystate = ASKED;
            keyasked = totalmillis;
        }
        else if(keystate == ASKED && totalmillis - keyasked >= KEYTIME) keysettled(IGNORED);
        else if(keystate == ANSWERED && totalmillis - keyasked >= outbox::ANSWERTIME) drop("no answer about the server key");
        if((keystate == PROVEN || keystate == IGNORED) && totalmillis - nextreg >= 0)
        {
            out.addf("regserv %d\n", gameport());
            nextreg = totalmillis + REGTIME;
        }
    }

    // Lines to players

    record *findmatch(const char *id) { return witness.match && !strcmp(witness.match->id, id) ? witness.match : past.find(id); }

    // Shows a line to one of a match's connections, or to all if the number is -1.
    // It follows a player who has reconnected since.
    void announce(const record *match, int number, const char *line)
    {
        if(match) loopv(witness.seats)
        {
            const seat &s = witness.seats[i];
            session *login = accounts.of(s.cn);
            if(login) loopvj(match->connections)
            {
                const connection &c = *match->connections[j];
                if(number >= 0 && c.number != number) continue;
                if(c.serial != s.serial && !(c.cn < 0 && login->known && c.hasaccount(login->name))) continue;
                tell(s.cn, domain, "%s", line);
                break;
            }
        }
    }

    // The link

    void linked() { refusal.reset(); }

    void unlinked()
    {
        keystate = UNASKED;
        registered = false;
        accounts.setopen(false);
        unsent.postpone();
    }

    void confirmed(int cn)
    {
        seat *s = witness.seatof(cn);
        if(!s) return;
        fallback.confirmed(*accounts.of(cn), s->serial);
        witness.loggedin(cn);
        if(privilege) grant(getinfo(cn), accounts.of(cn)->name, domain, privilege);
        putback(witness);
    }

    void registration(bool ok, const char *reason)
    {
        registered = ok;
        if(!ok)
        {
            logoutf("%s: registration failed: %s", domain, sentence(reason).s);
            refusal.take();
            nextreg = totalmillis + refusal.pause;
            return;
        }
        logoutf("%s: registered with stats server %s:%d", domain, hostname, port);
        past.unwanted = takesstats();
        retry.reset();
        refusal.reset();
        warned = false;
        witness.lineupchanged = true; // a stats server that has restarted knows nothing of the match
    }

    void notstored(const char *id, const char *reason)
    {
        defformatstring(line, "this match was not stored: %s", reason);
        announce(past.find(id), -1, line);
        unsent.refuse(reason);
    }

    void rowanswered(uint id, const char *failure)
    {
        int cn = accounts.find(id, session::CONFIRMED);
        if(failure) logoutf("%s: stats not stored: %s", domain, failure);
        if(cn >= 0) tell(cn, domain, failure ? "your stats were not stored: %s" : "your stats were stored", failure);
    }

    void received(const char *line)
    {
        uint id;
        int rest = 0;
        string a, b;
        const char *reason;
        if(sscanf(line, "chalauth %u %100s", &id, a) == 2) accounts.challenged(id, a);
        else if(sscanf(line, "ticket %u %100s", &id, a) == 2) accounts.ticketed(id, a);
        else if(sscanf(line, "succauth %u", &id) == 1) confirmed(accounts.succeeded(id));
        else if(sscanf(line, "failauth %u", &id) == 1) accounts.failed(id);
        else if(sscanf(line, "tell %100s %100s %n", a, b, &rest) == 2)
        {
            if(!strcmp(b, "all")) announce(findmatch(a), -1, sentence(&line[rest]).s);
            else if(sscanf(b, "%5u", &id) == 1 && isdigit(b[0])) announce(findmatch(a), id, sentence(&line[rest]).s);
        }
        else if(sscanf(line, "succrecord %100s", a) == 1) { if(unsent.awaits(a)) unsent.stored(); }
        else if(sscanf(line, "failrecord %100s %n", a, &rest) == 1) { if(unsent.awaits(a)) notstored(a, sentence(&line[rest]).s); }
        else if(sscanf(line, "retryrecord %100s", a) == 1) { if(unsent.awaits(a)) unsent.postpone(); }
        else if(sscanf(line, "chalkey %100s", a) == 1) keychallenged(a);
        else if(after("succkey", line)) { if(keystate == ANSWERED) keysettled(PROVEN); }
        else if((reason = after("failkey", line))) keyrefused(reason);
        else if(after("succreg", line)) registration(true, "");
        else if((reason = after("failreg", line))) registration(false, reason);
        else if(sscanf(line, "succstats %u", &id) == 1) rowanswered(id, NULL);
        else if(sscanf(line, "failstats %u %n", &id, &rest) == 1) rowanswered(id, sentence(&line[rest]).s);
    }

    // The game

    void connected(clientinfo *ci)
    {
        witness.connected(ci);
        accounts.prompt(ci->clientnum);
    }

    void disconnected(clientinfo *ci, int doer)
    {
        witness.disconnected(ci, doer);
        accounts.forget(ci->clientnum);
    }

    void changedmap(int doer)
    {
        witness.look(doer);
        witness.begin();
        accounts.promptall();
    }

    void intermission(int doer, bool early)
    {
        if(!witness.match) return;
        if(takesstats()) fallback.print(out, *witness.match);
        else if(!takesrecords() && past.wants(*witness.match))
            announce(witness.match, -1, "the stats server cannot be reached; this match will be sent when it can");
        witness.intermission(doer, early);
    }

    void upkeep()
    {
        loopv(witness.seats) witness.seats[i].silent = issilent(getinfo(witness.seats[i].cn));
        putback(witness);
        past.update(witness.match);
        if(!witness.match || !past.wants(*witness.match) || uint(totalmillis - lastsave) < SAVETIME) return;
        past.save(*witness.match, "end server stop");
        lastsave = totalmillis;
    }

    void printsofar()
    {
        out.addf("record 1 %s sofar 0\n", witness.match->id);
        witness.match->print(out, record::ALWAYS);
    }

    void askbalance(int cn)
    {
        connection *asker = witness.connectionof(cn);
        if(!asker) tell(cn, domain, "balance works while a match is on");
        else if(!takesrecords()) tell(cn, domain, "the stats server cannot be reached");
        else if(uint(totalmillis - lastbalance) < BALANCETIME || backlog() > MAXBACKLOG) tell(cn, domain, "balance was asked for just now");
        else
        {
            out.addf("balance %s %s\n", witness.match->id, asker->id);
            printsofar();
            lastbalance = totalmillis;
        }
    }

    void sendsofar()
    {
        if(!witness.match || !witness.started || !witness.lineupchanged || uint(totalmillis - lastsofar) < SOFARTIME || backlog() > MAXBACKLOG) return;
        printsofar();
        witness.lineupchanged = false;
        lastsofar = totalmillis;
    }

    // A busy game has thousands of frames in a second, and we need few of them.
    bool due() const { return totalmillis - lastupdate >= (talking() || accounts.waiting() ? int(TALKTICK) : int(IDLETICK)); }

    void update()
    {
        lastupdate = totalmillis;
        witness.update();
        if(totalmillis - lastupkeep >= UPKEEPTIME) { lastupkeep = totalmillis; upkeep(); }
        unsent.files.update();
        if(publickey.empty()) { findkey(); return; }

        service();
        if(unsent.overdue()) drop("no answer to a record");
        if(!up) return;
        introduce();
        accounts.flush(out);
        if(takesrecords())
        {
            unsent.send(out);
            sendsofar();
        }
        flush();
    }
};
