package model

var seriesWordings []logWording
