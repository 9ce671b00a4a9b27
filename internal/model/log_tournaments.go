package model

var tournamentWordings []logWording
