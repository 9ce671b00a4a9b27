package command

func webhookCommands() []command { return nil }
