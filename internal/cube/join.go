package cube

// Greeting is the body of [MsgServInfo], the first thing that a server says.
type Greeting struct {
	ClientNum, Protocol int
	// Session salts the hash of a password.
	Session     int
	HasPassword bool
	Description string
	// Domain is the auth domain that lets a client past a password or a ban.
	Domain string
}

// Greeting reads the fields that follow [MsgServInfo].
func (r *Reader) Greeting() Greeting {
	return Greeting{
		ClientNum: r.Int(), Protocol: r.Int(), Session: r.Int(), HasPassword: r.Int() != 0,
		Description: r.Text(), Domain: r.Text(),
	}
}

// Connect appends a client's answer to the [Greeting], without a password.
// Domain and account name the key that it offers, and are empty for none.
func (w *Writer) Connect(nick string, playerModel int, domain, account string) *Writer {
	const passwordHash = ""
	return w.Message(MsgConnect).Text(nick).Int(playerModel).Text(passwordHash).Text(domain).Text(account)
}
