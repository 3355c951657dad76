// Package digest makes the hashes that name results.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

// Of hashes plain values: strings, numbers, and lists, maps and structs of them.
func Of(parts ...any) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(parts); err != nil {
		panic(err) // only a channel or a function, which is a bug in the caller
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
