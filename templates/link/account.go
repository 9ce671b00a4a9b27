package link

// The pages on which a player runs their account.
const (
	Rename       = "/account/name"
	NameKey      = "/account/keys/new"
	AddKey       = "/account/keys/add"
	RemoveKey    = "/account/keys/remove"
	RecoveryCode = "/account/recovery-code"
	OwnData      = "/account/data.json"
	Erase        = "/account/erase"

	FoundClan        = "/account/clan/found"
	WithdrawRequest  = "/account/clan/withdraw"
	LeaveClan        = "/account/clan/leave"
	AnswerInvitation = "/account/clan/answer"
)

// The pages on which a leader runs a clan. Each follows the path of [Clan].
const (
	Manage   = "/manage"
	EditClan = "/edit"
	Retag    = "/tag"
	Invite   = "/invite"
	Uninvite = "/uninvite"
	Dismiss  = "/dismiss"
	HandOver = "/hand-over"
	Disband  = "/disband"
)
