package app

import (
	"crypto/x509"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

func TestCertificateFollowsItsFiles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "site.pem")
		first := testenv.WriteCertificate(t, path)
		cert, err := loadCertificate(path, path, slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		expect := func(when string, want *x509.Certificate) {
			t.Helper()
			time.Sleep(certificateMaxAge)
			if got, err := cert.get(nil); err != nil || !got.Leaf.Equal(want) {
				t.Errorf("%s: wrong certificate (%v)", when, err)
			}
		}

		if err := os.Truncate(path, 100); err != nil {
			t.Fatal(err)
		}
		expect("while the file is half written", first)
		expect("after the renewal", testenv.WriteCertificate(t, path))
	})
}
