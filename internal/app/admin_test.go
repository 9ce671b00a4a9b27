package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/auth"
)

// shellIn returns a function that runs commands in one empty folder, and checks their status and output.
func shellIn(t *testing.T) func(status int, want string, args ...string) string {
	t.Helper()
	t.Chdir(t.TempDir())
	return func(status int, want string, args ...string) string {
		t.Helper()
		var out strings.Builder
		if got := run(t.Context(), args, &out, &out); got != status || !strings.Contains(out.String(), want) {
			t.Fatalf("%v: want status %d and %q, got %d and:\n%s", args, status, want, got, &out)
		}
		return out.String()
	}
}

func keyStartingWith(sign string) string {
	for {
		if key := auth.GenerateKey().Public().Reveal(); strings.HasPrefix(key, sign) {
			return key
		}
	}
}

func TestAdminTakesDashedWordsAndFlagsOnEitherSide(t *testing.T) {
	sh := shellIn(t)
	sh(exitOK, "promote NAME", "admin")
	sh(exitOK, "promote NAME", "admin", "--help")
	sh(exitFailure, "sauerworld admin help", "admin", "promot", "pix")
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("help made %v", files)
	}

	sh(exitOK, "this database is new", "admin", "--db", "a.db", "adduser", "-x-", keyStartingWith("-"))
	sh(exitOK, "made the clan -SW- (Sauer World)", "admin", "addclan", "-SW-", "Sauer", "World", "--db=a.db")
	sh(exitOK, "made the clan --RB", "admin", "--db=a.db", "--", "addclan", "--RB")
	sh(exitOK, "-x- is now in clan -SW-", "admin", "addmember", "-sw-", "-X-", "--db", "a.db")
	sh(exitOK, `(getpubkey "league")`, "admin", "promote", "pix", "--db", "a.db", "--domain", "league")
	sh(exitFailure, "usage: sauerworld admin ban NAME", "admin", "ban", "--db", "a.db")

	private := auth.GenerateKey().Reveal()
	if out := sh(exitFailure, "private key", "admin", "adduser", "miu", private, "--db", "a.db"); strings.Contains(out, private) {
		t.Errorf("the key is repeated: %s", out)
	}
}

func TestImportBackupAndRestoreFiles(t *testing.T) {
	sh := shellIn(t)
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	good := "adduser pix " + keyStartingWith("+") + "\n"
	write("good.cfg", good)
	write("bad.cfg", good+"adduser miu +1\n")
	sh(exitFailure, "give --db the database to back up", "backup", "copy")
	sh(exitFailure, "nothing was imported from bad.cfg: line 2: ", "import", "bad.cfg")
	sh(exitOK, "imported: 1; already there: 0", "import", "good.cfg")

	sh(exitFailure, "is not a backup", "backup", "sauerworld.db")
	sh(exitOK, "backed up", "backup", "copy")
	sh(exitOK, "backed up", "backup", "copy")
	sh(exitFailure, "no backup was written", "backup", "copy", "--db", "good.cfg")
	if info, err := os.Stat("copy"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is %v, %v", info, err)
	}
	if hidden, _ := filepath.Glob(".copy*"); len(hidden) > 0 {
		t.Errorf("left behind: %v", hidden)
	}

	sh(exitFailure, "not empty", "restore", "copy")
	sh(exitFailure, "not a file that sauerworld backup wrote", "restore", "sauerworld.db", "--db", "new.db")
	sh(exitOK, "restored", "restore", "copy", "--db", "new.db")
	sh(exitOK, "imported: 0; already there: 1", "import", "good.cfg", "--db", "new.db")

	write("piped", sh(exitOK, "", "backup", "-"))
	sh(exitOK, "restored", "restore", "piped", "--db", "newer.db")
}
