package model

var importWordings []logWording
