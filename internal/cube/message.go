package cube

import "strconv"

// ProtocolVersion is the version of the game's protocol that we speak.
const ProtocolVersion = 260

// Channels is the number of ENet channels that the game opens. Channel 0
// carries positions and channel 2 files.
const Channels = 3

// MessageChannel is the ENet channel for everything but positions and files.
const MessageChannel = 1

// Message is the number that starts a message. A packet is messages back to
// back, with no lengths between them.
type Message int

// The messages of protocol 260, in the order of the game's N_ constants.
const (
	MsgConnect Message = iota
	MsgServInfo
	MsgWelcome
	MsgInitClient
	MsgPos
	MsgText
	MsgSound
	MsgClientDisconnect
	MsgShoot
	MsgExplode
	MsgSuicide
	MsgDied
	MsgDamage
	MsgHitPush
	MsgShotFX
	MsgExplodeFX
	MsgTrySpawn
	MsgSpawnState
	MsgSpawn
	MsgForceDeath
	MsgGunSelect
	MsgTaunt
	MsgMapChange
	MsgMapVote
	MsgTeamInfo
	MsgItemSpawn
	MsgItemPickup
	MsgItemAcc
	MsgTeleport
	MsgJumpPad
	MsgPing
	MsgPong
	MsgClientPing
	MsgTimeUp
	MsgForceIntermission
	MsgServMsg
	MsgItemList
	MsgResume
	MsgEditMode
	MsgEditEnt
	MsgEditFace
	MsgEditTexture
	MsgEditMaterial
	MsgFlip
	MsgCopy
	MsgPaste
	MsgRotate
	MsgReplace
	MsgDelCube
	MsgRemip
	MsgEditVSlot
	MsgUndo
	MsgRedo
	MsgNewMap
	MsgGetMap
	MsgSendMap
	MsgClipboard
	MsgEditVar
	MsgMasterMode
	MsgKick
	MsgClearBans
	MsgCurrentMaster
	MsgSpectator
	MsgSetMaster
	MsgSetTeam
	MsgBases
	MsgBaseInfo
	MsgBaseScore
	MsgRepAmmo
	MsgBaseRegen
	MsgAnnounce
	MsgListDemos
	MsgSendDemoList
	MsgGetDemo
	MsgSendDemo
	MsgDemoPlayback
	MsgRecordDemo
	MsgStopDemo
	MsgClearDemos
	MsgTakeFlag
	MsgReturnFlag
	MsgResetFlag
	MsgInvisFlag
	MsgTryDropFlag
	MsgDropFlag
	MsgScoreFlag
	MsgInitFlags
	MsgSayTeam
	MsgClient
	MsgAuthTry
	MsgAuthKick
	MsgAuthChal
	MsgAuthAns
	MsgReqAuth
	MsgPauseGame
	MsgGameSpeed
	MsgAddBot
	MsgDelBot
	MsgInitAI
	MsgFromAI
	MsgBotLimit
	MsgBotBalance
	MsgMapCRC
	MsgCheckMaps
	MsgSwitchName
	MsgSwitchModel
	MsgSwitchTeam
	MsgInitTokens
	MsgTakeToken
	MsgExpireTokens
	MsgDropTokens
	MsgDepositTokens
	MsgStealTokens
	MsgServCmd
	MsgDemoPacket
)

// Reason is the code that a game server gives when it disconnects a client.
type Reason uint32

// The reasons for which the game's client has a text.
const (
	ReasonNone Reason = iota
	ReasonEndOfPacket
	ReasonLocal
	ReasonKicked
	ReasonBadMessage
	ReasonBanned
	ReasonPrivate
	ReasonFull
	ReasonTimeout
	ReasonOverflow
	ReasonPassword
)

var reasonTexts = [...]string{
	"no reason", "end of packet", "local mode", "kicked", "message error", "address banned",
	"private mode", "server full", "timed out", "overflow", "wrong password",
}

func (r Reason) String() string {
	if r >= Reason(len(reasonTexts)) {
		return "reason " + strconv.FormatUint(uint64(r), 10)
	}
	return reasonTexts[r]
}
