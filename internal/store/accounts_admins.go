package store

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Admin is an admin's second key. It goes by name, since the account may not be registered yet.
type Admin struct {
	Name, DomainHash, PublicKey string
}

// Admins returns every admin, in order of name.
func (q Queries) Admins(ctx context.Context) ([]Admin, error) {
	var admins []Admin
	err := q.db(ctx).Table("admins").Order("name_key").Find(&admins).Error
	return admins, failed(err)
}

// AdminByName returns the admin with that name, ignoring case, or NotFound.
func (q Queries) AdminByName(ctx context.Context, name string) (Admin, error) {
	var admin Admin
	err := q.db(ctx).Table("admins").Where("name_key = ?", model.FoldName(name)).Take(&admin).Error
	return admin, found(err, "%s is not an admin", name)
}

// SetAdmin stores an admin's key, in place of any earlier one.
func (tx *Tx) SetAdmin(ctx context.Context, a Admin) error {
	if err := tx.DeleteAdmin(ctx, a.Name); err != nil {
		return err
	}
	return failed(tx.db(ctx).Exec("INSERT INTO admins (name_key, name, domain_hash, public_key) VALUES (?, ?, ?, ?)",
		model.FoldName(a.Name), a.Name, a.DomainHash, a.PublicKey).Error)
}

// DeleteAdmin removes an admin's key, if there is one.
func (tx *Tx) DeleteAdmin(ctx context.Context, name string) error {
	return failed(tx.db(ctx).Exec("DELETE FROM admins WHERE name_key = ?", model.FoldName(name)).Error)
}
