package command

func importCommands() []command { return nil }
