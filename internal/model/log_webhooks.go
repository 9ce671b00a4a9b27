package model

var webhookWordings []logWording
