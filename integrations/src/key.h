// key.h: finds or makes the key by which a stats server knows this server.
//
// Servers that run in one folder each have a numbered home in it:
//
//   statsservers/HOST_PORT/1/key     the private key, locked while its server runs
//                            server  where that server last ran, and its name
//                            *.record, *.refused  see outbox.h
//
// Homes go by the stats server's address and not by its domain, which any can
// claim. So no stats server can get an answer to another's challenge.

// What a server is recognised by when it starts.
struct whereabouts
{
    string ip, name;
    int port;
    char home[2*MAXSTRLEN]; // the full path, which a copy of the folder does not share

    bool load(const char *folder)
    {
        text data;
        return readwhole(filepath(folder, "server").str(), data, 4096) &&
            sscanf(data.str(), "ip %100s port %d name %100s home %500[^\r\n]", ip, &port, name, home) == 4;
    }

    bool save(const char *folder) const
    {
        text data;
        data.addf("ip %s\nport %d\nname %s\n", ip, port, name);
        data.addf("home %s\n", home);
        return writewhole(folder, "server", data);
    }
};

struct keyfinder : task
{
    enum
    {
        KEYLEN = 48,
        GRACESECONDS = 2 // for servers that start together to take their own keys first
    };
    // How like this server a home's last one must be, from the most to the least.
    enum { UNMOVED = 0, SAMEADDRESS, SAMEPORT, SAMENAME };

    string root, homes;
    whereabouts self;

    char key[KEYLEN+1];
    string home; // empty if the key could not be stored
    bool isnew;
    string unreadable; // a home whose key is there and is of no use
    vector<parcel *> parcels, refused;
    int damaged;

    void prepare(const char *host, int port)
    {
        formatstring(root, "%sstatsservers", homedir);
        word name(host);
        for(char *c = name.s; *c; c++) *c = isalnum(uchar(*c)) || *c == '.' || *c == '-' ? tolower(*c) : '_';
        formatstring(homes, "%s/%s_%d", root, name.s, port);
        copystring(self.ip, asciiword(serverip).s);
        copystring(self.name, asciiword(serverdesc).s);
        self.port = gameport();
        randomhex(key, KEYLEN);
        home[0] = unreadable[0] = '\0';
        isnew = false;
        damaged = 0;
    }

    void locate(const char *folder)
    {
        text full;
        fullpath(folder, full);
        copystring(self.home, full.str());
    }

    bool resembles(const whereabouts &last, int likeness) const
    {
        bool sameport = last.port == self.port, sameaddress = sameport && !strcmp(last.ip, self.ip);
        switch(likeness)
        {
            case UNMOVED: return sameaddress && !strcmp(last.home, self.home);
            case SAMEADDRESS: return sameaddress;
            case SAMEPORT: return sameport;
            default: return !strcmp(last.name, self.name);
        }
    }

    bool claim(const char *folder, int likeness)
    {
        whereabouts last;
        locate(folder);
        // A key that was restored alone is for whichever server has none.
        if(!last.load(folder)) { if(likeness != SAMENAME) return false; }
        else if(!resembles(last, likeness)) return false;
        else if(strcmp(last.home, self.home) && !lockfile(filepath(last.home, "key").str(), false)) return false; // a copy of a running server

        filepath path(folder, "key");
        text data;
        string found;
        if(!readwhole(path.str(), data, MAXSTRLEN) || sscanf(data.str(), "%100s", found) != 1 || !ishex(found, KEYLEN, KEYLEN))
        {
            copystring(unreadable, folder);
            return false;
        }
        if(!lockfile(path.str(), true)) return false;
        copystring(key, found);
        copystring(home, folder);
        if(likeness != UNMOVED || strcmp(last.name, self.name)) self.save(home);
        return true;
    }

    static bool before(const char *a, const char *b) { return atoi(a) < atoi(b); }

    bool findhome()
    {
        vector<char *> names;
        listdir(homes, false, NULL, names);
        loopvrev(names) if(atoi(names[i]) <= 0) delete[] names.remove(i);
        names.sort(before);
        for(int likeness = UNMOVED; likeness <= SAMENAME && names.length() && !home[0]; likeness++)
        {
            if(likeness == SAMEADDRESS) sleepseconds(GRACESECONDS);
            loopv(names) if(claim(filepath(homes, names[i]).str(), likeness)) break;
        }
        names.deletearrays();
        return home[0] != '\0';
    }

    void makehome()
    {
        const int MAXHOMES = 1000;
        makefolder(root);
        makefolder(homes);
        for(int n = 1; n <= MAXHOMES; n++)
        {
            defformatstring(folder, "%s/%d", homes, n);
            if(!makefolder(folder)) continue;
            text data;
            data.addf("%s\n", key);
            locate(folder);
            if(self.save(folder) && writewhole(folder, "key", data))
            {
                lockfile(filepath(folder, "key").str(), true);
                copystring(home, folder);
                return;
            }
            remove(filepath(folder, "server").str());
            removefolder(folder);
            return;
        }
    }

    void loadparcels(const char *suffix, vector<parcel *> &list)
    {
        vector<char *> ids;
        listdir(home, false, &suffix[1], ids);
        loopv(ids)
        {
            if(parcel *p = parcel::load(home, ids[i], suffix)) list.add(p);
            else damaged++;
        }
        ids.deletearrays();
        list.sort(parcel::older);
    }

    void run()
    {
        isnew = !findhome();
        if(isnew) { makehome(); return; }
        loadparcels(".record", parcels);
        loadparcels(".refused", refused);
    }

    void explain(const char *domain) const
    {
        if(isnew && unreadable[0]) logoutf("%s: the key in %s is damaged or cannot be read", domain, unreadable);
        if(!home[0]) logoutf("%s: cannot write to %s: this server's key, and with it its rank, lasts only until it stops", domain, homes);
        else logoutf("%s: %s in %s", domain, isnew ? "made a new server key" : "using the server key", home);
        if(parcels.length()) logoutf("%s: matches that wait to be sent: %d", domain, parcels.length());
        if(damaged) logoutf("%s: damaged records in %s that are left alone: %d", domain, home, damaged);
    }
};
