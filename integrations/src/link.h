// link.h: a line-based TCP link that reconnects by itself and never blocks.

struct resolver : task
{
    string name;
    enet_uint32 host;

    resolver() : host(ENET_HOST_ANY) {}

    void run()
    {
        ENetAddress address;
        if(enet_address_set_host(&address, name) >= 0) host = address.host;
    }
};

struct link
{
    enum
    {
        MINRETRY = 250, MAXRETRY = 5*SECOND, CONNECTTIME = 5*SECOND, ANSWERTIME = 300,
        KEEPALIVESECONDS = 30,
        MAXINPUT = 4096,
        MAXOUTPUT = 10<<20 // the largest record, and room to spare
    };

    string hostname;
    int port;
    resolver lookup;
    enet_uint32 host;
    ENetSocket sock;
    bool up, warned;
    backoff retry;
    vector<char> in;
    text out;
    int sent; // bytes of out
    int lastsent;

    link(const char *name, int port) : port(port), host(ENET_HOST_ANY), sock(ENET_SOCKET_NULL), up(false), warned(false), retry(MINRETRY, MAXRETRY), sent(0), lastsent(0)
    {
        copystring(hostname, name);
        copystring(lookup.name, name);
    }
    virtual ~link() {}

    virtual void linked() = 0;
    virtual void unlinked() = 0;
    virtual void received(const char *line) = 0;

    int backlog() const { return out.length() - sent; }

    // Whether something is on its way, or an answer is likely to be.
    bool talking() const { return backlog() || (up && uint(totalmillis - lastsent) < ANSWERTIME); }

    void drop(const char *why)
    {
        if(!warned) logoutf("stats server %s:%d: %s, will keep trying", hostname, port, why);
        warned = true;
        if(sock != ENET_SOCKET_NULL) enet_socket_destroy(sock);
        sock = ENET_SOCKET_NULL;
        in.setsize(0);
        out.setsize(0);
        sent = 0;
        retry.since = totalmillis;
        if(up) { up = false; unlinked(); }
    }

    // Each attempt uses the last address found and refreshes it for the next.
    void attempt()
    {
        retry.take();
        lookup.start();
        ENetAddress address = { host, enet_uint16(port) };
        if(address.host == ENET_HOST_ANY)
        {
            if(retry.pause >= MAXRETRY) drop("could not look up the name");
            return;
        }
        sock = enet_socket_create(ENET_SOCKET_TYPE_STREAM);
        if(sock == ENET_SOCKET_NULL ||
           enet_socket_set_option(sock, ENET_SOCKOPT_NONBLOCK, 1) < 0 ||
           (serveraddress.host != ENET_HOST_ANY && enet_socket_bind(sock, &serveraddress) < 0) ||
           enet_socket_connect(sock, &address) < 0)
        {
            drop("could not connect");
            return;
        }
        // The link is idle for most of a match, and must not turn out dead at its end.
        int on = 1;
        setsockopt(sock, SOL_SOCKET, SO_KEEPALIVE, (const char *)&on, sizeof(on));
#ifdef TCP_KEEPIDLE
        int idle = KEEPALIVESECONDS;
        setsockopt(sock, IPPROTO_TCP, TCP_KEEPIDLE, (const char *)&idle, sizeof(idle));
#endif
    }

    void receive()
    {
        char data[MAXINPUT];
        ENetBuffer buf;
        buf.data = data;
        buf.dataLength = sizeof(data);
        int len = enet_socket_receive(sock, NULL, &buf, 1);
        if(len <= 0) { drop("connection lost"); return; }
        loopi(len)
        {
            if(in.length() >= MAXINPUT) { drop("line too long"); return; }
            if(data[i] == '\r') continue;
            if(data[i] != '\n') { in.add(data[i]); continue; }
            in.add('\0');
            received(in.getbuf());
            in.setsize(0);
        }
    }

    void flush()
    {
        if(!up || !backlog()) return;
        ENetBuffer buf;
        buf.data = &out[sent];
        buf.dataLength = backlog();
        int len = enet_socket_send(sock, NULL, &buf, 1);
        if(len < 0 || backlog() - len > MAXOUTPUT) { drop("could not send"); return; }
        sent += len;
        lastsent = totalmillis;
        if(sent >= backlog()) { out.remove(0, sent); sent = 0; }
    }

    void service()
    {
        if(lookup.finished()) host = lookup.host;
        if(sock == ENET_SOCKET_NULL)
        {
            if(retry.over()) attempt();
            return;
        }
        ENetSocketSet readset, writeset;
        ENET_SOCKETSET_EMPTY(readset);
        ENET_SOCKETSET_EMPTY(writeset);
        ENET_SOCKETSET_ADD(readset, sock);
        if(!up) ENET_SOCKETSET_ADD(writeset, sock);
        int error = 0;
        if(enet_socketset_select(sock, &readset, &writeset, 0) <= 0)
        {
            if(!up && totalmillis - retry.since >= CONNECTTIME) drop("could not connect");
        }
        else if(up) receive();
        else if(enet_socket_get_option(sock, ENET_SOCKOPT_ERROR, &error) < 0 || error) drop("could not connect");
        else { up = true; linked(); }
    }
};
