package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	gormmysql "gorm.io/driver/mysql"
	"gorm.io/gorm"
)

const (
	mysqlDialTimeout = time.Second
	// mysqlSilence ends a statement on a server that has stopped answering.
	mysqlSilence     = 30 * time.Second
	mysqlConnections = 16
)

// errMySQLURL does not quote the URL, since a mistyped one can have its password anywhere.
var errMySQLURL = errors.New("--db must be a SQLite path or mysql://USER:PASSWORD@HOST:3306/NAME, " +
	"with any of / ? # % in the password percent-encoded, and no options but tls and fallback=HOST:PORT")

func openMySQL(ctx context.Context, location string) (engine, error) {
	config, err := parseMySQL(location)
	if err != nil {
		return engine{}, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return engine{}, errMySQLURL
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(mysqlConnections)
	pool.SetMaxIdleConns(mysqlConnections)
	pool.SetConnMaxLifetime(5 * time.Minute)
	if err := pool.PingContext(ctx); err != nil {
		err = fmt.Errorf("cannot use MySQL at %s (%w): check that it runs, and the user, password and database in --db", config.Addr, err)
		return engine{}, errors.Join(err, pool.Close())
	}
	return engine{
		dialect: dialectMySQL, reader: pool, writer: pool, aborted: mysqlAborted,
		dialector: func(pool *sql.DB) gorm.Dialector { return gormmysql.New(gormmysql.Config{Conn: pool}) },
	}, nil
}

func parseMySQL(location string) (*mysql.Config, error) {
	u, err := url.Parse(location)
	if err != nil || u.Scheme != "mysql" || u.Hostname() == "" || u.User == nil || u.Fragment != "" {
		return nil, errMySQLURL
	}
	c := mysql.NewConfig()
	c.User = u.User.Username()
	c.Passwd, _ = u.User.Password()
	c.Net, c.Addr = "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306"))
	c.DBName = strings.TrimPrefix(u.Path, "/")
	if c.DBName == "" || strings.ContainsAny(c.DBName, "/@") {
		return nil, errMySQLURL
	}
	options := u.Query()
	for name := range options {
		if name != "tls" && name != "fallback" {
			return nil, errMySQLURL
		}
	}
	// A fallback is first dialled on the day that it is needed, which is too late to learn of a typo.
	for _, node := range options["fallback"] {
		if _, port, err := net.SplitHostPort(node); err != nil || port == "" {
			return nil, errMySQLURL
		}
	}
	c.TLSConfig = options.Get("tls")
	c.DialFunc = dialFirst(append([]string{c.Addr}, options["fallback"]...))
	c.ReadTimeout, c.WriteTimeout = mysqlSilence, mysqlSilence
	c.InterpolateParams = true // one round trip a statement, not three
	c.ClientFoundRows = true   // count the rows that an UPDATE matches, as SQLite does
	c.Logger = &mysql.NopLogger{}
	return c, nil
}

// dialFirst connects to the first node of a cluster that answers.
func dialFirst(nodes []string) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, _ string) (conn net.Conn, err error) {
		dialer := net.Dialer{Timeout: mysqlDialTimeout}
		for _, node := range nodes {
			if conn, err = dialer.DialContext(ctx, network, node); err == nil {
				break
			}
		}
		return conn, err
	}
}

func mysqlAborted(err error) bool {
	const (
		nodeNotReady = 1047 // a Galera node that is joining or cut off
		lockTimeout  = 1205
		deadlock     = 1213 // also a lost Galera certification
	)
	e, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && (e.Number == nodeNotReady || e.Number == lockTimeout || e.Number == deadlock)
}
