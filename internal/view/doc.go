// Package view holds what pages ask for and what they show: the queries and answers of package
// league, which the templates and the API then put into HTML and JSON.
package view
