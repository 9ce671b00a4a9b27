// seam.h: what is asked of the game, or done to it, beyond reading the plain
// fields of a client and the clock. A mod that differs changes these.

bool isbot(clientinfo *ci) { return ci->state.aitype != AI_NONE; }
bool isplaying(clientinfo *ci) { return ci->state.state != CS_SPECTATOR; }

// A mod with spies defines this before it includes stats.h.
#ifndef STATS_HIDDEN
#define STATS_HIDDEN(ci) false
#endif
bool ishidden(clientinfo *ci) { return STATS_HIDDEN(ci); }

bool recordable() { return isdedicatedserver() && smapname[0] && !m_edit && !m_demo; }
int timelimit() { return m_timed ? gamelimit : 0; }
int lockmode() { return serverpass[0] ? int(MM_PASSWORD) : clamp(mastermode, int(MM_OPEN), int(MM_PRIVATE)); }
int gameport() { return ::serverport > 0 ? ::serverport : serverport(-1); }

int teamtotal(const char *team)
{
    if(smode && smode->hidefrags()) return smode->getteamscore(team);
    teaminfo *t = teaminfos.access(team);
    return t ? t->frags : 0;
}

bool votedfor(clientinfo *ci, const char *map, int mode) { return ci->modevote == mode && !strcmp(ci->mapvote, map); }

// Whether a client has stopped answering. ENet asks twice a second.
bool issilent(clientinfo *ci)
{
    ENetPeer *peer = isbot(ci) ? NULL : getclientpeer(ci->clientnum);
    return peer && peer->lastReceiveTime && int(enet_time_get() - peer->lastReceiveTime) > 3*SECOND;
}

// Whether it is the server that ends the connection of a client who is leaving.
bool isthrownout(clientinfo *ci)
{
    ENetPeer *peer = getclientpeer(ci->clientnum);
    return peer && peer->state != ENET_PEER_STATE_DISCONNECTED;
}

// The messages that make up nearly all traffic, and that command nothing.
bool routine(int type)
{
    switch(type)
    {
        case N_POS: case N_PING: case N_CLIENTPING: case N_SOUND: case N_GUNSELECT: case N_FROMAI:
        case N_SHOOT: case N_EXPLODE: case N_SUICIDE: case N_TRYSPAWN: case N_SPAWN:
        case N_ITEMPICKUP: case N_TELEPORT: case N_JUMPPAD: case N_TAKEFLAG: case N_TAKETOKEN: case N_DEPOSITTOKENS:
            return true;
    }
    return false;
}

// What a player did with a flag, as the server announces it to all.
struct flagnews
{
    const char *kind;
    int cn, scored;

    bool read(int chan, void *data, int len)
    {
        if(chan != 1) return false;
        ucharbuf p((uchar *)data, len);
        int type = getint(p);
        switch(type)
        {
            case N_TAKEFLAG: kind = "takeflag"; break;
            case N_DROPFLAG: kind = "dropflag"; break;
            case N_RETURNFLAG: kind = "returnflag"; break;
            case N_SCOREFLAG: case N_DEPOSITTOKENS: kind = "scoreflag"; break;
            default: return false;
        }
        cn = getint(p);
        scored = type == N_SCOREFLAG ? 1 : 0;
        if(type == N_DEPOSITTOKENS) { getint(p); scored = getint(p); }
        return true;
    }
};

// Shows a line to a player. The client prints it, and never runs it.
void tell(int cn, const char *domain, const char *fmt, ...) PRINTFARGS(3, 4);
void tell(int cn, const char *domain, const char *fmt, ...)
{
    text line;
    line.addf("\fs\f2%s:\fr ", domain);
    va_list args;
    va_start(args, fmt);
    line.addv(fmt, args);
    va_end(args);
    sendf(cn, 1, "ris", N_SERVMSG, line.str());
}

void grant(clientinfo *ci, const char *account, const char *domain, int privilege)
{
    setmaster(ci, true, "", account, domain, privilege);
}

void timeout(int cn)
{
    act lost(TIMEOUT);
    disconnect_client(cn, DISC_TIMEOUT);
}

// Lets a client play on a team, at no cost to its score.
void field(clientinfo *ci, const char *team)
{
    if(m_teammode && strcmp(ci->team, team) && addteaminfo(team))
    {
        if(isplaying(ci)) // and so stands in the other team's base
        {
            if(smode) smode->leavegame(ci);
            ci->state.state = CS_DEAD;
            ci->state.respawn();
            sendf(-1, 1, "ri2", N_FORCEDEATH, ci->clientnum);
        }
        copystring(ci->team, team, MAXTEAMLEN+1);
        aiman::changeteam(ci);
        sendf(-1, 1, "riisi", N_SETTEAM, ci->clientnum, ci->team, -1);
    }
    if(!isplaying(ci)) unspectate(ci);
}
