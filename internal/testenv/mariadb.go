package testenv

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// nobody is the user who runs the servers of a test that runs as root.
// Galera's state transfer drops root's rights, and could not write root's files.
const nobody = 65534

// A MariaDB is a database server of one test's own, which the test may kill.
// The embedded Process is its latest run.
type MariaDB struct {
	*Process

	Addr string
	URL  string // the --db value of its one database

	tb       testing.TB
	dir      string
	tempDir  string // A server that starts deletes every temporary table in there, also those of other servers.
	password string
	args     []string
}

// StartMariaDB starts a server on loopback and returns when it takes queries.
func StartMariaDB(tb testing.TB) *MariaDB {
	tb.Helper()
	m := newMariaDB(tb, rand.Text())
	m.install()
	m.start()
	return m
}

// StartGalera starts a cluster of size servers on loopback, and returns when
// all are in step.
func StartGalera(tb testing.TB, size int) []*MariaDB {
	tb.Helper()
	const provider = "/usr/lib/galera/libgalera_smm.so"
	if _, err := os.Stat(provider); err != nil {
		Missing(tb, "this test needs Debian's galera-4: %v", err)
	}
	peers := make([]string, size)
	for i := range peers {
		peers[i] = FreeAddr(tb)
	}
	password := rand.Text()
	members := make([]*MariaDB, size)
	for i, peer := range peers {
		m := newMariaDB(tb, password)
		m.args = append(m.args,
			"--wsrep-on", "--wsrep-provider="+provider, "--binlog-format=ROW", "--innodb-autoinc-lock-mode=2",
			"--wsrep-cluster-address=gcomm://"+strings.Join(peers, ","), "--wsrep-node-address="+peer,
			"--wsrep-sst-receive-address="+FreeAddr(tb),
			"--wsrep-provider-options=gcache.size=16M;gmcast.listen_addr=tcp://"+peer+";ist.recv_addr="+FreeAddr(tb),
		)
		if i == 0 {
			m.install()
			m.start("--wsrep-new-cluster")
		} else {
			m.start()
		}
		members[i] = m
	}
	return members
}

func newMariaDB(tb testing.TB, password string) *MariaDB {
	tb.Helper()
	dir, port := serverDir(tb), FreePort(tb)
	return &MariaDB{
		Addr: loopback(port),
		URL:  "mysql://sauerworld:" + password + "@" + loopback(port) + "/sauerworld",
		tb:   tb, dir: dir, tempDir: serverDir(tb), password: password,
		args: []string{"--bind-address=127.0.0.1", fmt.Sprint("--port=", port), "--socket=" + filepath.Join(dir, "socket"), "--skip-name-resolve"},
	}
}

// serverDir makes a folder that a server may write to, and that is removed with the test.
func serverDir(tb testing.TB) string {
	tb.Helper()
	dir, err := os.MkdirTemp("", "sauerworld-mariadb-") //nolint:usetesting // Another user cannot enter a TempDir.
	if err == nil && os.Geteuid() == 0 {
		err = os.Chown(dir, nobody, nobody)
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// command prepares a run of one of MariaDB's programs, kept small and away
// from the machine's own settings.
func (m *MariaDB) command(program string, args ...string) *exec.Cmd {
	m.tb.Helper()
	argv := slices.Concat([]string{
		Program(m.tb, program), "--no-defaults", "--datadir=" + m.dir,
		"--innodb-log-file-size=16M", "--innodb-buffer-pool-size=64M",
	}, args)
	if os.Geteuid() == 0 {
		argv = slices.Concat([]string{
			Program(m.tb, "setpriv"), fmt.Sprint("--reuid=", nobody), fmt.Sprint("--regid=", nobody), "--clear-groups", "--pdeathsig=KILL",
		}, argv)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "TMPDIR="+m.tempDir)
	return cmd
}

func (m *MariaDB) install() {
	m.tb.Helper()
	setup := filepath.Join(m.dir, "setup.sql")
	statements := "FLUSH PRIVILEGES;\nCREATE DATABASE sauerworld;\n" +
		"GRANT ALL ON *.* TO sauerworld@'127.0.0.1' IDENTIFIED BY '" + m.password + "';\n"
	if err := os.WriteFile(setup, []byte(statements), 0o644); err != nil {
		m.tb.Fatal(err)
	}
	if out, err := m.command("mariadb-install-db", "--skip-test-db", "--extra-file="+setup).CombinedOutput(); err != nil {
		m.tb.Fatalf("mariadb-install-db: %v\n%s", err, out)
	}
}

// Restart kills the server if it still runs, starts it again on the same port
// and data, and returns when it takes queries.
func (m *MariaDB) Restart() {
	m.tb.Helper()
	m.Kill()
	m.start()
}

func (m *MariaDB) start(more ...string) {
	m.tb.Helper()
	m.Process = Start(m.tb, m.command("mariadbd", slices.Concat(m.args, more)...))
	m.awaitQueries()
}

// CutOff parts a Galera member from the others while during runs, and returns when it is in step again.
func (m *MariaDB) CutOff(during func()) {
	m.tb.Helper()
	db := OpenMySQL(m.tb, m.URL)
	db.SetMaxOpenConns(1) // A member that is cut off may refuse new ones.
	isolate := func(value string) {
		if _, err := db.ExecContext(m.tb.Context(), "SET GLOBAL wsrep_provider_options = 'gmcast.isolate="+value+"'"); err != nil {
			m.tb.Fatal(err)
		}
	}
	isolate("1")
	during()
	isolate("0")
	m.awaitQueries()
}

func (m *MariaDB) awaitQueries() {
	m.tb.Helper()
	db := OpenMySQL(m.tb, m.URL)
	Eventually(m.tb, "mariadbd to take queries", func() bool {
		if !m.Running() {
			m.tb.Fatal("mariadbd ended")
		}
		// A Galera member that is not in step answers a ping, but refuses to read a table.
		_, err := db.ExecContext(m.tb.Context(), "SELECT * FROM seq_1_to_1")
		return err == nil
	})
}
