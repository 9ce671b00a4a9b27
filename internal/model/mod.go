package model

// Mod is the program that a game server runs, as far as its info port tells.
type Mod uint8

// The mods. The numbers are stored.
const (
	ModUnknown Mod = iota // it has not said
	ModStock              // it names no mod, and neither does zeromod by default
	ModP1xbraten
	ModZeromod
	ModRemod
	ModSpaghettimod
	ModWaiter
	ModOther // it names one that we do not know
)

// String returns the mod as addresses and the API spell it, or "" for ModUnknown.
func (m Mod) String() string {
	return [...]string{"", "stock", "p1xbraten", "zeromod", "remod", "spaghettimod", "waiter", "other"}[m]
}

// Title returns the mod's name in a sentence.
func (m Mod) Title() string {
	switch m {
	case ModStock:
		return "the stock server"
	case ModUnknown, ModOther:
		return "a mod that we do not know"
	default:
		return m.String()
	}
}
