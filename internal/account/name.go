package account

import (
	"context"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// The longest account name and clan tag, in characters.
const (
	MaxNameLen = 32
	MaxTagLen  = 16
)

// notInNames are the characters that would end or escape a quoted CubeScript word, or
// that mods pass to printf. Without them, every name is safe between double quotes.
const notInNames = `%"^;`

// lookAlikes maps characters that the game's font draws alike to one of them. The bar is
// left apart from the letter l on purpose: in a tag such as |RB| it is punctuation.
var lookAlikes = strings.NewReplacer("I", "l", "1", "l", "0", "o")

// ParseName checks an account name and returns its three forms. The error is model.Invalid.
func ParseName(text string) (model.Name, error) { return parseName("name", text, MaxNameLen) }

// ParseTag checks a clan tag, which is a shorter name, and returns its three forms.
func ParseTag(text string) (model.Name, error) { return parseName("tag", text, MaxTagLen) }

func parseName(what, text string, maxLen int) (model.Name, error) {
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(notInNames, r) }):
		return model.Name{}, model.Errorf(model.Invalid, `a %s takes plain ASCII letters, digits and punctuation, but no space, %%, ", ^ or ;`, what)
	case text == "" || len(text) > maxLen:
		return model.Name{}, model.Errorf(model.Invalid, "a %s has 1 to %d characters", what, maxLen)
	case !strings.ContainsFunc(text, isAlphanumeric):
		return model.Name{}, model.Errorf(model.Invalid, "a %s needs at least one letter or digit", what)
	case secret.HoldsCode(text):
		return model.Name{}, model.Errorf(model.Invalid, "that looks like a secret code, and a %s is public", what)
	}
	return FormsOf(text), nil
}

// FormsOf returns the three forms of a name that is known to be valid.
// It takes the skeleton from the name as typed: folding first would turn I into i, which looks like no l.
func FormsOf(text string) model.Name {
	return model.Name{Display: text, Key: model.FoldName(text), Skeleton: model.FoldName(lookAlikes.Replace(text))}
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// CheckNameIsFree returns model.Conflict if the name is, or looks like, an account's, a key's or that of an erased account.
// The names of the account with the id own, which may be 0, do not count.
func CheckNameIsFree(ctx context.Context, q store.Queries, name model.Name, own int64) error {
	holder, err := q.AccountLike(ctx, name, own)
	held := holder.Name
	if model.CodeOf(err) == model.NotFound {
		held, err = q.KeyNameLike(ctx, name, own)
	}
	if taken, err := model.Exists(err); err != nil {
		return err
	} else if taken {
		return Clash("name", name.Display, held)
	}
	retired, err := q.NameErased(ctx, name)
	if !retired && err == nil {
		retired, err = q.NameIsHidden(ctx, name)
	}
	if retired {
		// The name is left out, since a refusal in the lobby goes into the public log.
		return model.Errorf(model.Conflict, "that name is retired, and nobody can have it")
	}
	return err
}

// Clash returns the model.Conflict for a name or a tag that is, or looks like, one that is held.
func Clash(what, wanted, held string) error {
	if wanted == held {
		return model.Errorf(model.Conflict, "the %s %s is taken", what, wanted)
	}
	return model.Errorf(model.Conflict, "the %s %s is too like %s, which is taken", what, wanted, held)
}
