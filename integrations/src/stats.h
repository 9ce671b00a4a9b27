// stats.h: stats servers are further auth servers, each under its own domain,
// that are sent a record of every match. This file has the setting, and passes
// the calls of hooks.h on to each of them.

#ifdef WIN32
#include <wincrypt.h>
#else
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

extern ENetAddress serveraddress;
extern int serverport;
extern char *serverip;

namespace server
{
    namespace stats
    {
        #include "text.h"
        #include "system.h"
        #include "seam.h"
        #include "link.h"
        #include "disk.h"
        #include "outbox.h"
        #include "key.h"
        #include "logins.h"
        #include "record.h"
        #include "archive.h"
        #include "recorder.h"
        #include "fight.h"
        #include "putback.h"
        #include "statsline.h"
        #include "statsserver.h"

        vector<statsserver *> servers;
        int doer = SERVER; // a client number, or one of the constants

        statsserver *find(const char *domain)
        {
            loopv(servers) if(!strcmp(servers[i]->domain, domain)) return servers[i];
            return NULL;
        }

        // The privilege, if any, goes to every account of that server: "m" or "a", as for adduser.
        void addstatsserver(const char *domain, const char *host, int *port, const char *priv)
        {
            char probe[3];
            if(!domain[0] || !host[0] || *port < 0 || *port > 0xFFFF || (priv[0] && (priv[1] || !strchr("nma", priv[0]))))
                conoutf(CON_ERROR, "usage: addstatsserver DOMAIN HOST [PORT] [n|m|a]");
            else if(find(domain)) conoutf(CON_ERROR, "there is already a stats server for \"%s\"", domain);
            else if(!randomhex(probe, 2)) conoutf(CON_ERROR, "a stats server needs the system's random numbers, which cannot be read");
            else servers.add(new statsserver(domain, host, *port ? *port : masterport(), priv[0] == 'a' ? PRIV_ADMIN : (priv[0] == 'm' ? PRIV_AUTH : PRIV_NONE)));
        }
        COMMAND(addstatsserver, "ssis");

        // Puts what has changed down to the present doer, and makes way for the next.
        void handover(int next)
        {
            loopv(servers) servers[i]->witness.look(doer);
            doer = next;
        }

        act::act(int who) : outer(doer) { handover(who == OPERATOR && outer >= 0 ? outer : who); }
        act::act(clientinfo *ci) : outer(doer) { handover(ci->clientnum); }
        act::~act() { handover(outer); }

        packet::~packet() { if(doer != SERVER) handover(SERVER); }

        void message(clientinfo *sender, int type)
        {
            int next = sender && !routine(type) ? sender->clientnum : SERVER;
            if(doer != SERVER || next != SERVER) handover(next);
        }

        void infavour(clientinfo *ci) { loopv(servers) servers[i]->witness.infavour(ci->clientnum); }

        void update() { if(isdedicatedserver()) loopv(servers) if(servers[i]->due()) servers[i]->update(); }

        void connected(clientinfo *ci) { loopv(servers) servers[i]->connected(ci); }
        void disconnected(clientinfo *ci) { loopv(servers) servers[i]->disconnected(ci, doer); }

        void changingmap(const char *map, int mode) { loopv(servers) servers[i]->witness.mapends(doer, map, mode); }
        void changedmap() { loopv(servers) servers[i]->changedmap(doer); }
        void intermission(bool early) { loopv(servers) servers[i]->intermission(doer, early); }

        void spawned(clientinfo *ci) { loopv(servers) notespawn(servers[i]->witness, ci); }
        void shot(clientinfo *ci, int gun, int shotdamage) { loopv(servers) countweapon(servers[i]->witness, ci, gun, 1, 0, shotdamage); }
        void hit(clientinfo *ci, int gun, int damage) { loopv(servers) countweapon(servers[i]->witness, ci, gun, 0, damage, 0); }
        void died(clientinfo *victim, clientinfo *killer, int gun, int points) { loopv(servers) notedeath(servers[i]->witness, victim, killer, gun, points); }

        void broadcast(int chan, void *data, int len)
        {
            flagnews news;
            if(news.read(chan, data, len)) loopv(servers) noteflag(servers[i]->witness, news);
        }

        bool command(clientinfo *ci, const char *line)
        {
            if(!ci || servers.empty() || !after("balance", line)) return false;
            loopv(servers) servers[i]->askbalance(ci->clientnum);
            return true;
        }

        bool offerkey(clientinfo *ci, const char *domain, const char *name)
        {
            statsserver *s = find(domain);
            if(s) s->accounts.offered(ci->clientnum, name);
            return s != NULL;
        }

        bool provekey(clientinfo *ci, const char *domain, uint id, const char *answer)
        {
            statsserver *s = find(domain);
            if(s) s->accounts.answered(ci->clientnum, id, answer);
            return s != NULL;
        }
    }
}
