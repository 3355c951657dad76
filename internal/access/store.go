package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"penstock/internal/diag"
	"penstock/internal/disk"
	"penstock/internal/value"
)

const (
	// MaxTokens bounds the active ones, all of which a server holds in memory.
	MaxTokens = 10_000
	// remembered is how long a token that has ended is listed, and told from one that never was.
	remembered = 90 * value.Day
)

// Store is one environment's tokens. Any number of processes may use it at once, and it holds no file open.
type Store struct {
	dir, changes string

	loading sync.Mutex
	loaded  atomic.Pointer[roll]
}

// At names the store. Nothing is written before the first token is made.
func At(state, environment string) *Store {
	dir := filepath.Join(state, "tokens", disk.FolderName(environment))
	return &Store{dir: dir, changes: filepath.Join(dir, "changes")}
}

// Create makes a token. The caller has checked its scope against the project, whose zone this is.
func (s *Store) Create(ctx context.Context, request Request, zone *time.Location) (Made, error) {
	now := time.Now()
	token, err := request.token(now, zone)
	if err != nil {
		return Made{}, err
	}
	secret := Prefix + rand.Text()
	token.Hint = secret[:len(Prefix)+4]
	err = s.change(ctx, func(tx *sql.Tx) error {
		var active, namesakes int
		const count = "SELECT count(*), count(*) FILTER (WHERE name = ?) FROM tokens WHERE revoked IS NULL AND (expires IS NULL OR expires > ?)"
		switch err := tx.QueryRowContext(ctx, count, token.Name, now.Unix()).Scan(&active, &namesakes); {
		case err != nil:
			return err
		case namesakes > 0:
			return diag.Usagef("there is a token named %q already", token.Name).Hintf("choose another name, or revoke that one first")
		case active >= MaxTokens:
			return diag.Usagef("an environment can have at most %s", diag.Count(MaxTokens, "active token")).Hintf("revoke those that are not in use")
		}
		_, err := tx.ExecContext(ctx, "DELETE FROM tokens WHERE coalesce(revoked, expires) < ?", now.Add(-remembered).Unix())
		return errors.Join(err, insert(ctx, tx, hashOf(secret), token))
	})
	if err != nil {
		return Made{}, err
	}
	return Made{token, secret}, nil
}

// A secret is 130 random bits, so a fast hash keeps it as well as a slow one would.
func hashOf(secret string) hash { return sha256.Sum256([]byte(secret)) }

// List gives the oldest first.
func (s *Store) List(ctx context.Context) ([]Token, error) {
	tokens, now := []Token{}, time.Now()
	_, err := s.read(ctx, func(_ hash, token Token) error {
		token.Status = token.statusAt(now)
		tokens = append(tokens, token)
		return nil
	})
	return tokens, err
}

// Revoke ends a token for good. To do so again is no error.
func (s *Store) Revoke(ctx context.Context, name string) error {
	tokens, err := s.List(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(tokens, func(t Token) bool { return strings.EqualFold(t.Name, name) }) {
		return unknownName(name, tokens)
	}
	return s.change(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE tokens SET revoked = ? WHERE name = ? AND revoked IS NULL", time.Now().Unix(), name)
		return err
	})
}

func unknownName(name string, tokens []Token) error {
	if strings.HasPrefix(name, Prefix) {
		return diag.Usagef("a token is revoked by its name, and this looks like a secret").Hintf("`penstock token list` shows how each token's secret begins")
	}
	var names []string
	for _, token := range tokens {
		if token.Status == Active {
			names = append(names, token.Name)
		}
	}
	return diag.Usagef("this environment has no token named %q", name).Suggest(name, names)
}
