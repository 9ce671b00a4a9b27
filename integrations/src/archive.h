// archive.h: what becomes of a match that has ended.
//
// It goes to the outbox, unless a map change cut it short. That may be the restart
// after a warm-up, which only the next match shows, so then it is held back.

struct archive
{
    enum
    {
        REMEMBERED = 4, // matches whose players can still be told of them
        MAXREMATCHES = 4096,
        REMATCHTIME = 60*SECOND, HOLDTIME = 20*MINUTE
    };

    outbox &out;
    bool unwanted; // the stats server takes no records
    vector<record *> recent; // oldest first
    record *held;
    int heldsince;
    vector<uint> rematches; // pairs of the held record's numbers

    archive(outbox &out) : out(out), unwanted(false), held(NULL), heldsince(0) {}

    record *find(const char *id) const
    {
        loopv(recent) if(!strcmp(recent[i]->id, id)) return recent[i];
        return NULL;
    }

    void save(const record &r, const char *further, int agemillis = 0)
    {
        parcel p(r.id);
        p.ended -= agemillis/SECOND;
        r.print(p.body, record::DETAIL, further);
        out.save(p);
    }

    void post(record &r, int agemillis = 0)
    {
        parcel *p = new parcel(r.id);
        p->ended -= agemillis/SECOND;
        r.print(p->body, record::DETAIL);
        out.save(*p);
        out.add(p);
    }

    void release()
    {
        if(held) post(*held, totalmillis - heldsince);
        held = NULL;
        rematches.setsize(0);
    }

    bool wants(const record &r) const { return !unwanted && r.worthsending(); }

    // Takes the record.
    void add(record *r, bool bymap)
    {
        if(r->gametime >= record::START) release();
        if(!wants(*r))
        {
            if(r->gametime >= record::START) out.unsave(r->id);
            delete r;
            return;
        }
        if(recent.length() >= REMEMBERED) delete recent.remove(0);
        recent.add(r);
        if(!bymap || r->gametime >= r->limit/2) { post(*r); return; }
        held = r;
        heldsince = totalmillis;
        save(*held, "interrupted");
    }

    // Finds a connection of a later match among the held one's players.
    connection *formerly(const connection &now) const
    {
        loopvrev(held->connections)
        {
            connection *c = held->connections[i];
            if(c->played && !c->bot && (c->serial == now.serial || c->hasaccount(now.account))) return c;
        }
        return NULL;
    }

    // An opponent was fragged in a later match.
    void fragged(const connection &victim, const connection &killer)
    {
        if(!held || rematches.length() >= MAXREMATCHES) return;
        connection *p = formerly(victim), *by = formerly(killer);
        if(!p || !by || p == by) return;
        uint pair = uint(p->number)<<16 | by->number;
        if(rematches.find(pair) >= 0) return;
        rematches.add(pair);
        held->note(record::ALWAYS, p, "rematch %s %s", p->id, by->id);
    }

    void left(uint serial)
    {
        loopv(recent) loopvj(recent[i]->connections) if(recent[i]->connections[j]->serial == serial) recent[i]->connections[j]->cn = -1;
    }

    // The current match is NULL between two.
    void update(const record *current)
    {
        if(!held) return;
        int humans = 0;
        loopv(held->connections) if(held->connections[i]->cn >= 0 && !held->connections[i]->bot) humans++;
        if(humans < 2 || totalmillis - heldsince >= HOLDTIME || (current && current->gametime >= REMATCHTIME && rematches.length())) release();
    }
};
