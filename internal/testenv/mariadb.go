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

// A MariaDB is a database server of one test's own, which the test may kill.
// The embedded Process is its latest run.
type MariaDB struct {
	*Process

	Addr string
	URL  string // the --db value of its one database

	tb           testing.TB
	installation installation
	args         []string
}

// StartMariaDB starts a server on loopback and returns when it takes queries.
func StartMariaDB(tb testing.TB) *MariaDB {
	tb.Helper()
	m := newMariaDB(tb, installMariaDB(tb))
	m.Restart()
	return m
}

// StartGalera starts a cluster of size servers on loopback, and returns when
// all are in step. A member that is killed cannot rejoin.
func StartGalera(tb testing.TB, size int) []*MariaDB {
	tb.Helper()
	const provider = "/usr/lib/galera/libgalera_smm.so"
	if _, err := os.Stat(provider); err != nil {
		Missing(tb, "this test needs Debian's galera-4: %v", err)
	}
	ports := make([]int, size)
	peers := make([]string, size)
	for i := range size {
		ports[i] = FreePort(tb)
		peers[i] = loopback(ports[i])
	}

	member := func(i int, from installation, more ...string) *MariaDB {
		m := newMariaDB(tb, from)
		m.start(append(more,
			"--wsrep-on", "--wsrep-provider="+provider, "--binlog-format=ROW", "--innodb-autoinc-lock-mode=2",
			"--wsrep-cluster-address=gcomm://"+strings.Join(peers, ","), "--wsrep-node-address="+peers[i],
			"--wsrep-sst-receive-address="+FreeAddr(tb),
			fmt.Sprintf("--wsrep-provider-options=gmcast.listen_addr=tcp://%s;ist.recv_addr=%s;gcache.size=16M", peers[i], loopback(ports[i]+1)),
		)...)
		return m
	}

	// Members that begin as copies of one that was stopped cleanly need no full state transfer.
	seed := member(0, installMariaDB(tb), "--wsrep-new-cluster")
	if err := seed.Terminate(); err != nil {
		tb.Fatal(err)
	}
	members := []*MariaDB{member(0, seed.installation, "--wsrep-new-cluster")}
	for i := 1; i < size; i++ {
		members = append(members, member(i, seed.installation))
	}
	for _, m := range members {
		m.await("SELECT variable_value = ? FROM information_schema.global_status WHERE variable_name = 'wsrep_cluster_size'", size)
	}
	return members
}

// An installation is a data folder that holds a user and an empty database.
type installation struct{ dir, password string }

// mariaDBFlags keep a server small and away from the machine's own settings.
func mariaDBFlags(dir string) []string {
	flags := []string{"--no-defaults", "--datadir=" + dir, "--innodb-log-file-size=16M", "--innodb-buffer-pool-size=64M"}
	if os.Geteuid() == 0 {
		flags = append(flags, "--user=root")
	}
	return flags
}

func installMariaDB(tb testing.TB) installation {
	tb.Helper()
	tmp := tb.TempDir()
	in := installation{dir: filepath.Join(tmp, "data"), password: rand.Text()}
	setup := filepath.Join(tmp, "setup.sql")
	statements := "FLUSH PRIVILEGES;\nCREATE DATABASE sauerworld;\n" +
		"GRANT ALL ON sauerworld.* TO sauerworld@'127.0.0.1' IDENTIFIED BY '" + in.password + "';\n"
	if err := os.WriteFile(setup, []byte(statements), 0o600); err != nil {
		tb.Fatal(err)
	}
	args := append(mariaDBFlags(in.dir), "--skip-test-db", "--extra-file="+setup)
	if out, err := exec.CommandContext(tb.Context(), Program(tb, "mariadb-install-db"), args...).CombinedOutput(); err != nil {
		tb.Fatalf("mariadb-install-db: %v\n%s", err, out)
	}
	return in
}

func newMariaDB(tb testing.TB, from installation) *MariaDB {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), "data")
	if err := os.CopyFS(dir, os.DirFS(from.dir)); err != nil {
		tb.Fatal(err)
	}
	port := FreePort(tb)
	return &MariaDB{
		Addr: loopback(port),
		URL:  "mysql://sauerworld:" + from.password + "@" + loopback(port) + "/sauerworld",
		tb:   tb,

		installation: installation{dir, from.password},
		// The socket's path is relative, since a long one does not fit its address.
		args: append(mariaDBFlags(dir), "--bind-address=127.0.0.1", fmt.Sprint("--port=", port), "--socket=mariadb.sock", "--skip-name-resolve"),
	}
}

// Restart kills the server if it still runs, starts it again on the same port
// and data, and returns when it takes queries.
func (m *MariaDB) Restart() {
	m.tb.Helper()
	if m.Process != nil {
		m.Kill()
	}
	m.start()
}

func (m *MariaDB) start(more ...string) {
	m.tb.Helper()
	m.Process = Start(m.tb, exec.Command(Program(m.tb, "mariadbd"), slices.Concat(m.args, more)...))
	// A Galera member that is not in step refuses to read a table.
	m.await("SELECT COUNT(*) FROM seq_1_to_1")
}

// await waits until query gives true.
func (m *MariaDB) await(query string, args ...any) {
	m.tb.Helper()
	db := OpenMySQL(m.tb, m.URL)
	Eventually(m.tb, query, func() bool {
		if !m.Running() {
			m.tb.Fatal("mariadbd ended")
		}
		var yes bool
		return db.QueryRowContext(m.tb.Context(), query, args...).Scan(&yes) == nil && yes
	})
}
