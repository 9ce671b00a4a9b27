package model

import "cmp"

// SiteText names one of the texts that a host writes. Its value is stored, and typed in the shell.
type SiteText string

// The texts.
const (
	SiteName        SiteText = "name"
	SiteContact     SiteText = "contact"
	SiteContactLink SiteText = "contact-link"
	SiteChatLink    SiteText = "chat-link"
	SiteRules       SiteText = "rules"
	SitePrivacy     SiteText = "privacy"
)

// DefaultSiteName is the name of a site whose host has chosen none.
const DefaultSiteName = "Sauerworld"

// Site is what a host says of their site. Its zero value is a site that says nothing.
type Site struct {
	Texts map[SiteText]string
	// Admins are the names of those who can be asked, in order.
	Admins []string
}

// Name returns the site's name.
func (s Site) Name() string { return cmp.Or(s.Texts[SiteName], DefaultSiteName) }
