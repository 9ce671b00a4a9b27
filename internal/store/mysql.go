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
	migrationSilence = time.Hour
	mysqlConnections = 16
	// clusterConnectionLife is how soon a member that has been cut off is left for the next.
	clusterConnectionLife = 5 * time.Second
)

// errMySQLURL does not quote the URL, since a mistyped one can have its password anywhere.
var errMySQLURL = errors.New("--db must be a SQLite path or mysql://USER:PASSWORD@HOST:3306/NAME, " +
	"with any of / ? # % in the password percent-encoded, and no options but tls and fallback=HOST:PORT")

func openMySQL(ctx context.Context, location string) (engine, error) {
	configs, err := parseMySQL(location)
	if err != nil {
		return engine{}, err
	}
	pool, err := openPool(configs, mysqlSilence)
	if err != nil {
		return engine{}, err
	}
	pool.SetMaxIdleConns(mysqlConnections)
	if err := pool.PingContext(ctx); err != nil {
		err = fmt.Errorf("cannot use MySQL at %s (%w): check that it runs, and the user, password and database in --db", configs[0].Addr, err)
		return engine{}, errors.Join(err, pool.Close())
	}
	unhurried, err := openPool(configs, migrationSilence)
	if err != nil {
		return engine{}, errors.Join(err, pool.Close())
	}
	unhurried.SetConnMaxIdleTime(time.Second)
	return engine{
		dialect: dialectMySQL, reader: pool, writer: pool, unhurried: unhurried, aborted: mysqlAborted,
		dialector: func(pool *sql.DB) gorm.Dialector { return gormmysql.New(gormmysql.Config{Conn: pool}) },
	}, nil
}

// openPool returns connections to the first member that works, which end a statement after that much silence.
func openPool(configs []*mysql.Config, silence time.Duration) (*sql.DB, error) {
	members := make(cluster, len(configs))
	for i, config := range configs {
		config = config.Clone()
		config.ReadTimeout, config.WriteTimeout = silence, silence
		connector, err := mysql.NewConnector(config)
		if err != nil {
			return nil, errMySQLURL
		}
		members[i] = &member{Connector: connector}
	}
	pool := sql.OpenDB(members)
	pool.SetMaxOpenConns(mysqlConnections)
	pool.SetConnMaxLifetime(5 * time.Minute)
	if len(members) > 1 {
		pool.SetConnMaxLifetime(clusterConnectionLife)
	}
	return pool, nil
}

// parseMySQL returns the settings for the URL's host, and then for each fallback.
func parseMySQL(location string) ([]*mysql.Config, error) {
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
	c.TLSConfig = options.Get("tls")
	c.Timeout = mysqlDialTimeout
	c.InterpolateParams = true // one round trip a statement, not three
	c.ClientFoundRows = true   // count the rows that an UPDATE matches, as SQLite does
	c.Logger = &mysql.NopLogger{}

	configs := []*mysql.Config{c}
	for _, addr := range options["fallback"] {
		// A fallback is first dialled on the day that it is needed, which is too late to learn of a typo.
		if _, port, err := net.SplitHostPort(addr); err != nil || port == "" {
			return nil, errMySQLURL
		}
		fallback := c.Clone()
		fallback.Addr = addr
		configs = append(configs, fallback)
	}
	return configs, nil
}

// Numbers of MySQL's errors.
const (
	memberNotReady = 1047 // a Galera member that is joining or cut off
	unknownColumn  = 1054
	columnExists   = 1060
	indexExists    = 1061
	nothingToDrop  = 1091
	unknownTable   = 1146
	lockTimeout    = 1205
	deadlock       = 1213 // also a lost Galera certification
)

func mysqlCode(err error) uint16 {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return e.Number
	}
	return 0
}

func mysqlAborted(err error) bool {
	code := mysqlCode(err)
	return code == memberNotReady || code == lockTimeout || code == deadlock
}
