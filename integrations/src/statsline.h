// statsline.h: the report for a stats server that takes no records.
//
//   stats MODE MAP [ID NAME FRAGS DEATHS DAMAGE SHOTDAMAGE FLAGS]...
//
// It is sent once, at intermission, and each row is answered by "succstats ID"
// or "failstats ID REASON". An id counts only on the link that confirmed it.

struct statsline
{
    struct row
    {
        uint id, serial;
        string name;
    };

    vector<row> rows; // the match's logins on this link

    void clear() { rows.setsize(0); }

    void confirmed(const session &s, uint serial)
    {
        const int MAXROWS = 256;
        loopvrev(rows) if(rows[i].serial == serial) rows.remove(i);
        if(rows.length() >= MAXROWS) rows.remove(0);
        row &r = rows.add();
        r.id = s.id;
        r.serial = serial;
        copystring(r.name, s.name);
    }

    bool lastofaccount(int n) const
    {
        for(int i = n+1; i < rows.length(); i++) if(!strcasecmp(rows[i].name, rows[n].name)) return false;
        return true;
    }

    bool belongs(const connection &c, const char *name) const
    {
        loopv(rows) if(rows[i].serial == c.serial) return !strcasecmp(rows[i].name, name);
        return false;
    }

    void print(text &out, const record &match) const
    {
        text line;
        loopv(rows) if(lastofaccount(i))
        {
            int frags = 0, deaths = 0, damage = 0, shotdamage = 0, flags = 0;
            loopvj(match.connections)
            {
                const connection &c = *match.connections[j];
                if(!belongs(c, rows[i].name)) continue;
                frags += c.frags;
                deaths += c.deaths;
                damage += c.total().damage;
                shotdamage += c.total().shotdamage;
                flags += c.flags;
            }
            if(frags || deaths || damage || shotdamage || flags)
                line.addf(" %u %s %d %d %d %d %d", rows[i].id, asciiword(rows[i].name).s, frags, deaths, damage, shotdamage, flags);
        }
        if(line.empty()) return;
        out.addf("stats %d %s", match.mode, match.map.s);
        out.add(line);
        out.addf("\n");
    }
};
