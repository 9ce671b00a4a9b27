// fight.h: spawns, shots, frags and flags, which the game reports as they happen.

// Returns NULL between matches. Otherwise the record's clock is right for an event.
connection *fighter(recorder &witness, int cn)
{
    if(witness.match) witness.match->tick();
    return witness.connectionof(cn);
}

void notespawn(recorder &witness, clientinfo *ci)
{
    if(connection *c = fighter(witness, ci->clientnum)) witness.match->note(record::DETAIL, c, "spawn %s", c->id);
}

void countweapon(recorder &witness, clientinfo *ci, int gun, int shots, int damage, int shotdamage)
{
    connection *c = witness.connectionof(ci->clientnum);
    if(!c || gun < 0 || gun >= connection::NUMWEAPONS) return;
    // A figure out of range would have the record refused, which a cheat who is losing would like.
    connection::weapon &w = c->weapons[gun], sum = c->total();
    w.shots = min(w.shots + shots, int(connection::MAXSHOTS));
    w.damage += clamp(damage, 0, connection::MAXDAMAGE - sum.damage);
    w.shotdamage += clamp(shotdamage, 0, connection::MAXDAMAGE - sum.shotdamage);
}

void notedeath(recorder &witness, clientinfo *victim, clientinfo *killer, int gun, int points)
{
    connection *v = fighter(witness, victim->clientnum), *k = witness.connectionof(killer->clientnum);
    if(!v || !k) return;
    v->deaths++;
    k->frags += points;
    if(k == v) v->weight += 2; // with the spawn that follows
    else if(points < 0) k->teamkills++;
    else witness.past.fragged(*v, *k);
    witness.match->note(record::DETAIL, v, "death %s %s %d %d", v->id, k->id, gun < connection::NUMWEAPONS ? gun : -1, points);
    witness.lookatscores();
}

void noteflag(recorder &witness, const flagnews &news)
{
    connection *c = fighter(witness, news.cn);
    if(!c) return;
    c->flags += news.scored;
    c->weight++;
    if(news.scored) witness.match->note(record::DETAIL, c, "%s %s %d", news.kind, c->id, news.scored);
    else witness.match->note(record::DETAIL, c, "%s %s", news.kind, c->id);
    witness.lookatscores();
}
