package command

func tournamentCommands() []command { return nil }
