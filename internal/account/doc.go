// Package account says what a valid name is, and mirrors the accounts in memory for logins and search.
// Changes to accounts are package ops' job.
package account
