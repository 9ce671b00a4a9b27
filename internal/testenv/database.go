package testenv

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
)

// MySQLVar names the variable that holds the URL of a MySQL or MariaDB server
// on which tests may create and drop databases.
const MySQLVar = "SAUERWORLD_TEST_MYSQL"

// MySQL returns the mysql:// URL of a new, empty database on the server named
// by [MySQLVar]. The database is dropped when the test ends.
func MySQL(tb testing.TB) string {
	tb.Helper()
	server := os.Getenv(MySQLVar)
	if server == "" {
		Missing(tb, "this test needs MySQL: set %s=mysql://user:password@127.0.0.1:3306/", MySQLVar)
	}
	u := parseMySQL(tb, server)
	u.Path = "/"
	db := OpenMySQL(tb, u.String())

	name := "sauerworld_test_" + strings.ToLower(rand.Text()[:12])
	if _, err := db.ExecContext(tb.Context(), "CREATE DATABASE "+name); err != nil {
		tb.Fatalf("create a database on the server named by %s: %v", MySQLVar, err)
	}
	tb.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), Patience)
		defer cancel()
		if _, err := db.ExecContext(ctx, "DROP DATABASE "+name); err != nil {
			tb.Errorf("drop database %s: %v", name, err)
		}
	})
	return u.JoinPath(name).String()
}

// OpenMySQL returns a plain connection pool for a mysql:// URL, for tests that
// work behind the program's back. It is closed when the test ends.
func OpenMySQL(tb testing.TB, rawURL string) *sql.DB {
	tb.Helper()
	u := parseMySQL(tb, rawURL)
	cfg := mysql.NewConfig()
	cfg.Net, cfg.Addr = "tcp", u.Host
	cfg.User = u.User.Username()
	cfg.Passwd, _ = u.User.Password()
	cfg.DBName = strings.TrimPrefix(u.Path, "/")
	cfg.Logger = &mysql.NopLogger{}
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		tb.Fatal(err)
	}
	db := sql.OpenDB(connector)
	tb.Cleanup(func() { _ = db.Close() })
	return db
}

func parseMySQL(tb testing.TB, rawURL string) *url.URL {
	tb.Helper()
	u, err := url.Parse(rawURL)
	if err != nil || u.Scheme != "mysql" {
		tb.Fatalf("%s must look like mysql://user:password@127.0.0.1:3306/", MySQLVar)
	}
	return u
}

// EachDB runs test twice, with the --db value of an empty SQLite database and
// with that of an empty MySQL database.
func EachDB(t *testing.T, test func(t *testing.T, db string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("mysql", func(t *testing.T) { test(t, MySQL(t)) })
}

// SQLite returns the path of a database file that does not exist yet and is
// removed when the test ends.
func SQLite(tb testing.TB) string {
	tb.Helper()
	return filepath.Join(tb.TempDir(), "sauerworld.db")
}
