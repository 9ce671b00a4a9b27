// Package model holds the plain types and errors that the other packages share.
// It imports nothing of ours and knows neither the database nor the web.
package model
