// putback.h: the one thing that is done to the game. A locked server makes a
// watcher of whoever reconnects, so a contender who does is put back in play.

// While nobody can log in, the game's own test has to do: the address and the nickname.
bool identifiable(const recorder &witness, const connection &c) { return !c.bot && (c.account[0] || !witness.accounts.open); }

bool sameplayer(const connection &newcomer, const connection &c)
{
    return newcomer.account[0] ? c.hasaccount(newcomer.account) : !c.bot && c.ip == newcomer.ip && !strcmp(c.nick, newcomer.nick);
}

// Returns the connection whose place a newcomer can take, or NULL. There is none
// while the player still plays on a connection that answers: nobody gets two bodies.
connection *vacated(recorder &witness, const connection &newcomer)
{
    connection *last = NULL;
    bool contender = false;
    loopv(witness.match->connections)
    {
        connection *c = witness.match->connections[i];
        if(c == &newcomer || !c->played || !sameplayer(newcomer, *c)) continue;
        if(c->kicked || (c->playing && c->cn >= 0 && !witness.seatof(c->cn)->silent)) return NULL;
        contender = contender || c->contender;
        last = c;
    }
    return contender && last->playing ? last : NULL;
}

// Puts back one player at most, since that changes the seats.
void putback(recorder &witness)
{
    if(witness.match) loopv(witness.seats)
    {
        connection &c = *witness.seats[i].conn;
        if(c.settled || !identifiable(witness, c)) continue;
        connection *old = vacated(witness, c);
        // Someone who has joined an open game goes to their old team at once, or not at all.
        c.settled = old || c.played;
        if(!old) continue;
        int dead = old->cn;
        field(getinfo(c.cn), old->team);
        if(dead >= 0) timeout(dead);
        witness.look(SERVER);
        return;
    }
}
