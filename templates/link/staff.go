package link

// Report is where a player writes to the staff.
const Report = "/report"

// ReportAbout is [Report] with its subject filled in.
func ReportAbout(subject string) string { return To(Report).With("about", subject).String() }

// Command is the console's form for a command. Its parameters fill in the form.
func Command(name string) Address { return To(Console + "/run/" + name) }

// ManageServer is where a server is claimed, and where its owner looks after it.
func ManageServer(id int64) string { return Server(id) + "/manage" }
