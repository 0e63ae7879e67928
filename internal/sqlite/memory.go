package sqlite

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"

	"modernc.org/sqlite"
)

// InMemory gives a private database that ends with its Close. It begins as a copy of one moment of
// the original, which is only read, or empty if that is nil.
func InMemory(ctx context.Context, original *sql.DB) (*sql.DB, error) {
	// The name lets SQLite's backup, which opens a connection of its own, find the same database.
	uri := "file:" + rand.Text() + "?mode=memory&cache=shared&_pragma=foreign_keys(1)"
	db, err := sql.Open("sqlite", uri)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	err = db.PingContext(ctx)
	if err == nil && original != nil {
		err = copyTo(ctx, original, uri)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func copyTo(ctx context.Context, original *sql.DB, uri string) error {
	conn, err := original.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driver any) error {
		type source interface {
			NewBackup(uri string) (*sqlite.Backup, error)
		}
		backup, err := driver.(source).NewBackup(uri)
		if err != nil {
			return err
		}
		_, err = backup.Step(-1)
		return errors.Join(err, backup.Finish())
	})
}
