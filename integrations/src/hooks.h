// hooks.h: the calls that a server makes to report its matches to stats servers.
//
// Include this at the top of fpsgame/server.cpp, and stats.h at its very end.
// Without an addstatsserver line in the configuration, none of them does anything.
//
// Most of what a match's record holds has no call here. Who plays on which team,
// privileges, bots, the lock, the pause, the speed and the time limit are read
// from the game whenever an act begins or ends, and a change is put down to the
// act that was under way. So a mod's own commands are witnessed as they are.

namespace server
{
    struct clientinfo;

    namespace stats
    {
        // Who acts, if it is not a player.
        enum { SERVER = -1, OPERATOR = -2, VOTE = -3, TIMEOUT = -4 };

        // While an act exists, all that happens is its doer's. Acts can nest.
        // Outside any, the server is the doer. What a player has the
        // operator's tools do, such as a ban list, stays that player's act.
        struct act
        {
            int outer;

            explicit act(int doer);
            explicit act(clientinfo *ci);
            ~act();
        };

        // A packet makes each message that is read while it exists an act of its sender.
        struct packet
        {
            ~packet();
        };
        void message(clientinfo *sender, int type);

        // Within an act of VOTE that is not about the next map, for each who carried it.
        void infavour(clientinfo *ci);

        // Once in each frame.
        void update();

        // After the client has been welcomed, and before it is taken off the list.
        void connected(clientinfo *ci);
        void disconnected(clientinfo *ci);

        // Before anything is reset for the next map, and after all is set up for it.
        void changingmap(const char *map, int mode);
        void changedmap();
        // Before the speed is reset. It is early unless the time has run out.
        void intermission(bool early);

        void spawned(clientinfo *ci);
        void shot(clientinfo *ci, int gun, int shotdamage);
        // For damage to an opponent.
        void hit(clientinfo *ci, int gun, int damage);
        // After the team's frags have changed. The gun is -1 for a suicide without one.
        void died(clientinfo *victim, clientinfo *killer, int gun, int points);
        // For each packet to all clients. It tells of flags and skulls.
        void broadcast(int chan, void *data, int len);

        // For the text of N_SERVCMD. It returns false, and does nothing, unless that is "balance".
        bool command(clientinfo *ci, const char *line);

        // Each returns false, and does nothing, if the domain is no stats server's.
        bool offerkey(clientinfo *ci, const char *domain, const char *name);
        bool provekey(clientinfo *ci, const char *domain, uint id, const char *answer);
    }
}
