package ops

// Role is a kind of actor, or a set of them.
type Role uint8

// The roles.
const (
	Guest  Role = 1 << iota // a visitor who has proved no account
	Player                  // a visitor who has passed an everyday key
	// Owner is no actor's Role. Any member has its rights besides their own while they have an [Actor.RecoveryHash].
	Owner
	Organiser // a visitor who has passed an organiser's admin key
	Moderator // a visitor who has passed a moderator's
	Admin     // a visitor who has passed an admin's
	Operator  // whoever has the shell, and so the database

	// Staff keep order, which an organiser does not. All who are Appointed have an admin key.
	Staff     = Moderator | Admin
	Appointed = Organiser | Staff
	Members   = Player | Appointed
	Visitors  = Guest | Members
)

// Right is what an operation asks of its actor.
type Right uint8

// The rights.
const (
	ToRegister Right = iota + 1
	ToSignIn
	ToUseAccount
	ToOwnAccount
	ToActInClans
	ToLeadClans
	ToGiveUpClans
	ToAddServers
	ToEnterEvents
	ToActForEntrants
	ToOrganise
	ToHideTeamNames
	ToModerate
	ToAdminister
	ToManageAccounts
	ToManageClans
	ToChooseWhatCounts
	ToEditSite
	ToAppointAdmins
	ToSignOthersIn
	ToImport
)

// rights says who has each right. A dishonest game server can pass as a Player, so that role gets only what can be undone.
var rights = map[Right]Role{
	ToRegister:         Visitors,
	ToSignIn:           Visitors,
	ToUseAccount:       Members,
	ToOwnAccount:       Owner,
	ToActInClans:       Members,
	ToLeadClans:        Members | Operator,       // and, below an admin, only one's own
	ToGiveUpClans:      Owner | Admin | Operator, // likewise
	ToAddServers:       Members | Operator,
	ToEnterEvents:      Members,
	ToActForEntrants:   Members | Operator,           // one's own, or those of an event that one organises
	ToHideTeamNames:    Appointed | Operator,         // likewise for an organiser
	ToOrganise:         Organiser | Admin | Operator, // and, below an admin, only one's own
	ToModerate:         Staff | Operator,
	ToAdminister:       Admin | Operator,
	ToManageAccounts:   Admin | Operator,
	ToManageClans:      Admin | Operator,
	ToChooseWhatCounts: Admin | Operator,
	ToEditSite:         Admin | Operator,
	ToAppointAdmins:    Operator,
	ToSignOthersIn:     Operator,
	ToImport:           Operator,
}

// Roles returns the roles that have the right.
func (r Right) Roles() Role { return rights[r] }
