package model

import (
	"fmt"
	"slices"
	"time"
)

// Topic is a kind of news that a webhook can ask for. Its value is stored.
type Topic string

// The topics.
const (
	TopicResults Topic = "results" // each match that counts and is on a ladder
	TopicSeries  Topic = "series"  // each series of players, once it is over
	TopicWars    Topic = "wars"    // clan wars: their challenges, each game and their end
	TopicEvents  Topic = "events"  // tournaments
	TopicGames   Topic = "games"   // players who want a game
)

// Topics lists every topic.
func Topics() []Topic { return []Topic{TopicResults, TopicSeries, TopicWars, TopicEvents, TopicGames} }

// Notice is one piece of news for webhooks.
type Notice struct {
	Topic Topic `json:"topic"`
	// Type tells programs what has happened, as in "event.finished".
	Type string    `json:"type"`
	At   time.Time `json:"at"`
	// Title and Lines are plain text, which may be users' own. The sender escapes and cuts it.
	Title string   `json:"title"`
	Lines []string `json:"lines"`
	// Path is the page on the portal that has more, or empty.
	Path string `json:"path"`
	// Data is for programs, and is sent as JSON. It may be nil.
	Data any `json:"data"`
	// Mentions has all whose names or texts it holds. If one of those is erased or hidden first, it is not sent.
	Mentions []Mention `json:"-"`
}

// A Mention stands for something with a text that users chose, and that the staff can hide.
type Mention string

// MentionAccount stands for an account's name.
func MentionAccount(id int64) Mention { return Mention(fmt.Sprint("account", id)) }

// MentionMatch stands for a match's map, nicknames and teams.
func MentionMatch(id int64) Mention { return Mention(fmt.Sprint("match", id)) }

// MentionServer stands for a game server's name.
func MentionServer(id int64) Mention { return Mention(fmt.Sprint("server", id)) }

// MentionEvent stands for an event's title.
func MentionEvent(id int64) Mention { return Mention(fmt.Sprint("event", id)) }

// MentionEntrant stands for the name of a team in an event.
func MentionEntrant(eventID, id int64) Mention {
	return Mention(fmt.Sprint("entrant", eventID, ".", id))
}

// WebhookFormat is how a webhook's messages are written. Its value is stored.
type WebhookFormat string

// The formats.
const (
	FormatDiscord WebhookFormat = "discord"
	FormatJSON    WebhookFormat = "json" // signed, as Standard Webhooks describes
)

// The limits of webhooks.
const (
	MaxWebhooks = 10
	// MaxWaiting is the most notices that wait for one webhook, and NoticeLife how long one does.
	MaxWaiting = 1000
	NoticeLife = 72 * time.Hour
)

// Webhook is a receiver of notices, without its keys.
type Webhook struct {
	ID     int64
	Label  string
	Format WebhookFormat
	Topics []Topic
	// AfterMatch is the last match that has been looked at for a result, and AfterSeries for the end of a series.
	AfterMatch, AfterSeries int64
	// Waiting is the number of its notices in the outbox, and Dropped that of those given up on.
	Waiting, Dropped int64
	WebhookState
}

// Wants reports whether the webhook is sent a topic.
func (w Webhook) Wants(topic Topic) bool { return !w.Stopped && slices.Contains(w.Topics, topic) }

// WantsMatches reports whether the webhook is sent any single matches.
func (w Webhook) WantsMatches() bool { return w.Wants(TopicResults) || w.Wants(TopicWars) }

// WantsSeries reports whether the webhook is told of any series that are over.
func (w Webhook) WantsSeries() bool { return w.Wants(TopicSeries) || w.Wants(TopicWars) }

// WebhookState is how sending to a webhook has gone.
type WebhookState struct {
	// Stopped is set once the receiver has said that it is gone for good.
	Stopped bool
	// Failures counts the failed attempts since the last success. None is made before NextAttempt.
	Failures    int
	NextAttempt time.Time
	DeliveredAt time.Time
	// LastError holds nothing of the webhook's keys, and nothing that the receiver wrote.
	LastError string
	FailedAt  time.Time
}

// WebhookKeys is what must never be shown of a webhook. Whoever has the URL of a Discord webhook can post in its channel.
type WebhookKeys struct{ URL, Secret string }

// WaitingNotice is a notice in the outbox.
type WaitingNotice struct {
	ID int64
	// MessageID is the same at each attempt, and differs from that of any other notice, even after a restore.
	MessageID string
	QueuedAt  time.Time
	Notice
}
