package e2e

import (
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
