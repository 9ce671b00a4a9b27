package model

var queueWordings []logWording
