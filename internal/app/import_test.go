package app

import (
	"os"
	"testing"
)

func TestImportTellsFilesApartAndSaysWhatItDid(t *testing.T) {
	sh := shellIn(t)
	for name, text := range map[string]string{
		"users.json": `[{"name": "Ann", "public_key": "` + keyStartingWith("+") + `", "role": "admin"}]`,
		"empty.CSV":  "",
		"cup.txt": "Cup\nmatch;date;mode;map;player;frags\n" +
			"1;01/02/2024;insta;ot;ann;9\n1;01/02/2024;insta;ot;bob;5\n2;03/02/2024;tactics;ot;ann;9\n2;03/02/2024;tactics;ot;bob;5\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sh(exitFailure, "only for those", "import", "--dry-run", "users.json")
	sh(exitOK, "privileges are not imported (1 line)", "import", "users.json")
	sh(exitFailure, "there is", "admin", "unimport", "1")
	sh(exitFailure, "is not an admin", "admin", "demote", "Ann")
	sh(exitFailure, "the file is empty", "import", "empty.CSV")
	sh(exitFailure, `line 3, column date: the date "01/02/2024" is ambiguous`, "import", "cup.txt")
	sh(exitFailure, "--dates is dmy or mdy", "import", "--dates", "eu", "cup.txt")
	sh(exitFailure, "--time-zone takes a name", "import", "--time-zone", "Mars", "cup.txt")
	sh(exitOK, `matches imported: 2; already there: 0
they were played from 2024-02-01 to 2024-02-03
not rated: 1 match, as on line 5. This mode has no ladder.
existing accounts that get matches: 1
  Ann
new accounts without a key: 1; an admin hands one over with makeacc NAME
to take this import back: sauerworld admin unimport 1
totals and ratings are up to date
`, "import", "--dates", "dmy", "--time-zone", "Europe/Berlin", "cup.txt")
}
