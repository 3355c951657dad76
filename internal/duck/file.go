package duck

import "penstock/internal/quote"

// Database is an attached file of that name. Penstock's own files hold one table, called result.
func Database(name string) Object { return Object{Name: quote.Name(name), Database: true} }

// Reading is the statement that attaches a finished file.
func (o Object) Reading(path string) Statement {
	return Statement{SQL: "ATTACH IF NOT EXISTS " + quote.Text(path) + " AS " + o.Name + " (TYPE duckdb, READ_ONLY)"}
}

// Creating is the SQL that attaches a new file, which is whole only after Finishing.
func (o Object) Creating(path string, small bool) string {
	options := "TYPE duckdb, STORAGE_VERSION 'latest', RECOVERY_MODE no_wal_writes"
	if small {
		options += ", BLOCK_SIZE 16384" // a sixteenth of the disk and memory that the default takes
	}
	return "ATTACH " + quote.Text(path) + " AS " + o.Name + " (" + options + ")"
}

// Finishing is the statement that writes a new file out.
func (o Object) Finishing() Statement {
	return Statement{SQL: "CHECKPOINT " + o.Name + "; DETACH " + o.Name}
}
