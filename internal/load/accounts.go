package load

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"sync"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/master/client"
)

// Accounts is how many accounts the scenarios log in as.
const Accounts = 1000

type account struct {
	name string
	key  auth.PrivateKey
}

// derivedKey makes a key from a name, so that one run can write the accounts and another use them.
func derivedKey(name string) auth.PrivateKey {
	sum := sha256.Sum256([]byte(name))
	key, err := auth.ParsePrivateKey(hex.EncodeToString(sum[:24]))
	if err != nil {
		panic(err) // only if the hash is a multiple of the curve's order
	}
	return key
}

var accounts = sync.OnceValue(func() []account {
	all := make([]account, Accounts)
	for i := range all {
		name := fmt.Sprintf("load%04d", i)
		all[i] = account{name, derivedKey(name)}
	}
	return all
})

// WriteAccounts writes the scenarios' accounts as a master.cfg. Anyone can
// derive their keys, so they must never be given to a real master.
func WriteAccounts(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, a := range accounts() {
		fmt.Fprintf(out, "adduser %q %q\n", a.name, a.key.Public().Reveal())
	}
	return out.Flush()
}

// login logs in as the i-th account, counting round.
func login(ctx context.Context, link *client.Client, i int) (*client.Login, error) {
	a := accounts()[i%Accounts]
	return Login(ctx, link, a.name, a.key)
}

// Login plays both the game server and the player in one login.
func Login(ctx context.Context, link *client.Client, name string, key auth.PrivateKey) (*client.Login, error) {
	challenge, err := link.Challenge(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("challenge for %s: %w", name, err)
	}
	answer, err := key.Answer(challenge.Text)
	if err != nil {
		return nil, err
	}
	return challenge.Confirm(ctx, answer)
}
