package store

import "context"

// migrateCertificates adds the table through which nodes share what an ACME authority has issued.
// Backups leave it out: it holds private keys, and all of it can be issued again.
func migrateCertificates(m *migrator) {
	m.createTables(table{name: "certificates", key: "name", columns: []string{"name VARBINARY(300)", "content BLOB"}})
}

// Certificate returns the certificate or key that is stored under name, or NotFound.
func (q Queries) Certificate(ctx context.Context, name string) ([]byte, error) {
	var row struct{ Content []byte }
	err := q.db(ctx).Table("certificates").Select("content").Where("name = ?", name).Take(&row).Error
	return row.Content, found(err, "there is no certificate %s", name)
}

// PutCertificate stores a certificate or key under name, in place of any that is there.
func (tx *Tx) PutCertificate(ctx context.Context, name string, content []byte) error {
	return tx.exec(ctx, "REPLACE INTO certificates (name, content) VALUES (?, ?)", name, content)
}

// DeleteCertificate removes what is stored under name, if anything.
func (tx *Tx) DeleteCertificate(ctx context.Context, name string) error {
	return tx.exec(ctx, "DELETE FROM certificates WHERE name = ?", name)
}
