// outbox.h: the records that a stats server has not yet acknowledged.
//
// Each is in memory, and in the file ID.record: the line "ended UNIXTIME", and
// the record without its first line. A match under way has such a file too,
// which says what to send if the server stops now.

enum { IDLEN = 32, MAXRECORD = 8<<20 };

struct parcel
{
    char id[IDLEN+1];
    double ended; // Unix time, which is all that survives a restart
    text body;

    parcel(const char *match) : ended(double(time(NULL))) { copystring(id, match); }

    static bool older(const parcel *a, const parcel *b) { return a->ended < b->ended; }

    int age() const { return int(clamp(double(time(NULL)) - ended, 0.0, double(INT_MAX))); }

    // Blocks. Returns NULL if the file is not whole.
    static parcel *load(const char *folder, const char *id, const char *suffix)
    {
        static const char last[] = "\nendrecord\n";
        parcel *p = new parcel(id);
        int header = 0, lastlen = strlen(last);
        if(ishex(id, IDLEN, IDLEN) && readwhole(filepath(folder, id, suffix).str(), p->body, MAXRECORD) &&
           sscanf(p->body.str(), "ended %lf %n", &p->ended, &header) == 1 && p->ended == floor(p->ended) &&
           p->body.length() - header >= lastlen && !strcmp(p->body.str() + p->body.length() - lastlen, last))
        {
            p->body.remove(0, header);
            return p;
        }
        delete p;
        return NULL;
    }
};

struct outbox
{
    enum
    {
        MAXPARCELS = 4096, MAXBYTES = 128<<20, MAXREFUSED = 16,
        KEEPSECONDS = 7*24*60*60,
        ANSWERTIME = 30*SECOND, MINRETRY = 5*SECOND, MAXRETRY = 5*MINUTE
    };

    const char *domain;
    disk files;
    vector<parcel *> parcels, refused; // oldest first; the refused have only their ids
    int bytes;
    bool awaiting; // an answer about the first parcel
    int sent;
    backoff retry;

    outbox(const char *domain) : domain(domain), bytes(0), awaiting(false), sent(0), retry(MINRETRY, MAXRETRY) {}

    void write(const parcel &p, const char *suffix)
    {
        text data;
        data.addf("ended %.0f\n", p.ended);
        data.add(p.body);
        files.put(p.id, suffix, data);
    }

    // Leaves a record on disk for the next run, unless this one replaces it.
    void save(const parcel &p) { write(p, ".record"); }
    void unsave(const char *id) { files.erase(id, ".record"); }

    // Takes a parcel that is on disk already, or on its way there.
    void add(parcel *p)
    {
        parcels.add(p);
        bytes += p->body.length();
        while(parcels.length() > MAXPARCELS || bytes > MAXBYTES) setaside(awaiting ? 1 : 0, "too many matches wait to be sent");
    }

    parcel *take(int i)
    {
        parcel *p = parcels.remove(i);
        bytes -= p->body.length();
        unsave(p->id);
        return p;
    }

    void setaside(int i, const char *reason)
    {
        logoutf("%s: match %s was not stored: %s", domain, parcels[i]->id, reason);
        write(*parcels[i], ".refused");
        parcel *p = take(i);
        refused.add(new parcel(p->id));
        delete p;
        while(refused.length() > MAXREFUSED)
        {
            files.erase(refused[0]->id, ".refused");
            delete refused.remove(0);
        }
    }

    void send(text &out)
    {
        while(!awaiting && parcels.length() && parcels[0]->age() > KEEPSECONDS) setaside(0, "it has waited for a week");
        if(awaiting || parcels.empty() || !retry.over()) return;
        out.addf("record 1 %s final %d\n", parcels[0]->id, parcels[0]->age());
        out.add(parcels[0]->body);
        awaiting = true;
        sent = totalmillis;
    }

    bool awaits(const char *id) const { return awaiting && !strcmp(parcels[0]->id, id); }
    bool overdue() const { return awaiting && totalmillis - sent >= ANSWERTIME; }

    void stored()
    {
        logoutf("%s: match %s was delivered", domain, parcels[0]->id);
        delete take(0);
        awaiting = false;
        retry.reset();
    }

    void refuse(const char *reason)
    {
        setaside(0, reason);
        awaiting = false;
        retry.reset();
    }

    void postpone()
    {
        if(awaiting) retry.take();
        awaiting = false;
    }
};
