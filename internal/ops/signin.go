package ops

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// How long each level lasts.
const (
	PlayerLife = 30 * 24 * time.Hour
	StaffLife  = 12 * time.Hour
	OwnerLife  = 15 * time.Minute
)

const (
	// MaxSignIns is how many sign-ins an account has at one level. One more ends the oldest.
	MaxSignIns = 20
	// SignInsKept is how long after its beginning a sign-in is remembered, so that its player can be told.
	SignInsKept = 90 * 24 * time.Hour
	// retellFor is how long the game goes on telling of a sign-in once it has begun to.
	// Whoever relayed one login can relay the next too, and must not be the only one to hear.
	retellFor = 24 * time.Hour
)

// SignIns turns codes into cookies, and cookies into actors. It needs [Config.Directory].
// Codes and cookies are stored only as hashes.
type SignIns struct{ s *Service }

// SignIns returns the service's sign-ins.
func (s *Service) SignIns() SignIns { return SignIns{s} }

// Visit is a sign-in that holds.
type Visit struct {
	model.SignIn
	Actor Actor
	// OwnerUntil is when Actor.RecoveryHash stops counting, if it is set.
	OwnerUntil time.Time
}

// Holder returns whom a code would sign in, without using it up. Its refusal is WrongCode.
func (in SignIns) Holder(ctx context.Context, asker Actor, typed string) (Actor, error) {
	code, err := secret.ParseSignInCode(typed)
	if err != nil {
		return Actor{}, err
	}
	if err := in.s.mayGuess(asker); err != nil {
		return Actor{}, err
	}
	proof, err := in.s.cfg.Store.SignInCode(ctx, secret.Hash(code), in.s.cfg.Now())
	if model.CodeOf(err) == model.NotFound {
		return Actor{}, in.s.wrongGuess(asker, "")
	}
	if err != nil {
		return Actor{}, err
	}
	// The account may have been made a moment ago, on another node.
	if err := in.s.cfg.Directory.Refresh(ctx); err != nil {
		return Actor{}, err
	}
	holder, ok := in.identify(proof)
	if !ok {
		return Actor{}, refuse(WrongCode, "", model.Forbidden, "the key that asked for that code no longer works")
	}
	return holder, nil
}

// identify is [Identify], except that a sign-in ends with its admin key instead of becoming a player's.
func (in SignIns) identify(p Proof) (Actor, bool) {
	a := Identify(in.s.cfg.Directory, p)
	return a, a.Role != Guest && a.DomainHash == p.DomainHash
}

// Begin uses up a code, and returns the cookie of a new sign-in and when that ends. Its refusal is WrongCode.
func (in SignIns) Begin(ctx context.Context, asker Actor, typed, browser string) (cookie string, ends time.Time, err error) {
	holder, err := in.Holder(ctx, asker, typed)
	if err != nil {
		return "", ends, err
	}
	code, _ := secret.ParseSignInCode(typed) // Holder has found it well formed.
	cookie, now := rand.Text(), in.s.cfg.Now()
	if ends = now.Add(PlayerLife); holder.Role&Appointed != 0 {
		ends = now.Add(StaffLife)
	}
	row := store.SignIn{CookieHash: secret.Hash(cookie), Proof: holder.proof(), Browser: browser, BeganAt: now.Unix(), EndsAt: ends.Unix()}
	return cookie, ends, in.s.writePrivately(ctx, holder, func(tx *store.Tx) error {
		if _, err := tx.SignInCode(ctx, secret.Hash(code), now); err != nil { // Another browser may have been quicker.
			return withReason(err, model.NotFound, WrongCode)
		}
		if err := tx.DeleteSignInCode(ctx, secret.Hash(code)); err != nil {
			return err
		}
		return tx.AddSignIn(ctx, row, now.Add(-SignInsKept), MaxSignIns)
	})
}

// Resume returns the sign-in that has a cookie, or NotFound. It takes one query, and writes nothing.
func (in SignIns) Resume(ctx context.Context, cookie string) (Visit, error) {
	now := in.s.cfg.Now()
	row, err := in.s.cfg.Store.SignInByCookie(ctx, secret.Hash(cookie), now)
	if err != nil {
		return Visit{}, err
	}
	actor, ok := in.identify(row.Proof)
	if !ok { // This node may not have heard of the key yet.
		if err := in.s.cfg.Directory.Refresh(ctx); err != nil {
			return Visit{}, err
		}
		if actor, ok = in.identify(row.Proof); !ok {
			return Visit{}, model.Errorf(model.NotFound, "you are not signed in")
		}
	}
	v := Visit{SignIn: row.Public(), Actor: actor}
	if now.Unix() >= row.OwnerUntil {
		return v, nil
	}
	current, err := in.s.cfg.Store.RecoveryHash(ctx, actor.AccountID)
	if current == row.RecoveryHash {
		v.Actor.RecoveryHash, v.OwnerUntil = current, time.Unix(row.OwnerUntil, 0).UTC()
	}
	return v, err
}

// Unlock raises a sign-in to the owner's level for [OwnerLife], in return for the recovery code. Its refusal is WrongCode.
func (in SignIns) Unlock(ctx context.Context, v Visit, typed string) error {
	if err := v.Actor.may(ToUseAccount); err != nil {
		return err
	}
	code, err := secret.ParseCode(typed)
	if err != nil {
		return err
	}
	hash, err := in.s.cfg.Store.RecoveryHash(ctx, v.Actor.AccountID)
	if err != nil {
		return err
	}
	if hash == "" {
		return model.Errorf(model.Conflict, "your account has no recovery code yet: ask an admin for one")
	}
	if err := in.s.checkCode(v.Actor, v.Actor.Name, code, hash); err != nil {
		return err
	}
	return in.s.writePrivately(ctx, v.Actor, func(tx *store.Tx) error {
		return tx.SetSignInOwner(ctx, v.ID, hash, in.s.cfg.Now().Add(OwnerLife))
	})
}

// List returns the actor's sign-ins that hold, newest first. An everyday key reaches none that an admin key began.
func (in SignIns) List(ctx context.Context, actor Actor) (holding []model.SignIn, err error) {
	if err := actor.may(ToUseAccount); err != nil {
		return nil, err
	}
	rows, err := in.s.cfg.Store.SignIns(ctx, actor.proof())
	for _, row := range rows {
		if _, ok := in.identify(row.Proof); ok && row.EndsAt > in.s.cfg.Now().Unix() {
			holding = append(holding, row.Public())
		}
	}
	return holding, err
}

// End ends one of the sign-ins that List returns. Any other id does nothing.
func (in SignIns) End(ctx context.Context, actor Actor, id int64) error {
	return in.s.writePrivately(ctx, actor, func(tx *store.Tx) error { return tx.EndSignIn(ctx, actor.proof(), id) })
}

// EndAll ends all of the sign-ins that List returns.
func (in SignIns) EndAll(ctx context.Context, actor Actor) error {
	return in.s.writePrivately(ctx, actor, func(tx *store.Tx) error { return tx.EndSignInsWithin(ctx, actor.proof()) })
}

// News returns the sign-ins, ended or not, that the game should tell the actor of, newest first.
func (in SignIns) News(ctx context.Context, actor Actor) (news []model.SignIn, err error) {
	if err := actor.may(ToUseAccount); err != nil {
		return nil, err
	}
	rows, err := in.s.cfg.Store.SignIns(ctx, actor.proof())
	var untold []int64
	now := in.s.cfg.Now()
	for _, row := range rows {
		if row.ToldAt == 0 {
			untold = append(untold, row.ID)
		}
		if row.ToldAt == 0 || now.Sub(time.Unix(row.ToldAt, 0)) < retellFor {
			news = append(news, row.Public())
		}
	}
	if len(untold) == 0 {
		return news, err
	}
	return news, in.s.writePrivately(ctx, actor, func(tx *store.Tx) error { return tx.SetSignInsTold(ctx, untold, now) })
}
