package browser

import (
	_ "embed" // for the script
	"os"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

// AxeVar names the variable that holds the path of axe-core's axe.min.js.
const AxeVar = "SAUERWORLD_TEST_AXE"

// inspector is an expression whose value has the checks that run in the page.
//
//go:embed inspect.js
var inspector string

// Audit runs axe-core on the open page and returns its serious and critical findings.
func (b *Browser) Audit() []string {
	b.tb.Helper()
	if !Eval[bool](b, `"axe" in window`) {
		source, err := os.ReadFile(os.Getenv(AxeVar))
		if err != nil {
			testenv.Missing(b.tb, "this test needs %s to name axe.min.js from npm's axe-core: %v", AxeVar, err)
		}
		Eval[bool](b, string(source)+"\n;true")
	}
	return Eval[[]string](b, inspector+".audit()")
}

// Misfits says what of the open page does not fit the window: whatever makes it scroll sideways or
// leaves its panel, a column that cannot be reached, a figure under a button, and a header whose parts are squeezed.
func (b *Browser) Misfits() []string {
	b.tb.Helper()
	return Eval[[]string](b, inspector+".misfits()")
}
