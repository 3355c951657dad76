// Package ingest adds rows to kept tables, from posted bodies and from files.
//
// A batch is checked whole before any of it is stored, and is then committed in one transaction with
// its quarantined rows and its idempotency key.
package ingest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"penstock/internal/diag"
	"penstock/internal/duck"
	"penstock/internal/fit"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/table"
	"penstock/internal/tabular"
	"penstock/internal/workspace"
)

const maxKey = 255

// Result is what became of a batch.
type Result struct {
	Accepted    int64 `json:"successful_rows"`
	Quarantined int64 `json:"quarantined_rows"`
	// Table is spelt as in its definition.
	Table string `json:"-"`
	// Repeated means that the batch was stored before. It then has only the counts from that time.
	Repeated bool           `json:"-"`
	Notes    []tabular.Note `json:"-"`
	// Rejections are the first few of the quarantined rows.
	Rejections []fit.Rejection `json:"-"`
}

// Quarantine names the table that holds the quarantined rows.
func (r Result) Quarantine() string { return table.QuarantineOf(r.Table).Name }

// Ground is why a batch was refused.
type Ground int

// The grounds.
const (
	Malformed Ground = iota + 1
	Unsupported
	TooLarge
	KeyReused
	UnknownTable
	// Undefined means that the table's definition has to be corrected first.
	Undefined
	Busy
)

// Refusal is the error for a batch of which nothing was stored, through no fault of the store.
type Refusal struct {
	Ground Ground
	// Cause is a diagnostic, or a list of them.
	Cause error
}

func (r *Refusal) Error() string { return r.Cause.Error() }
func (r *Refusal) Unwrap() error { return r.Cause }

func refuse(ground Ground, hint, format string, arguments ...any) error {
	return &Refusal{ground, diag.Usagef(format, arguments...).Hintf("%s", hint)}
}

// target is a table that takes rows.
type target struct {
	spec  table.Spec
	shape *fit.Table
}

// definitionOf finds a table that has a file of its own.
func definitionOf(p *project.Project, name string) (*project.Table, error) {
	t, err := workspace.TableNamed(p, name)
	switch {
	case err != nil:
		return nil, &Refusal{UnknownTable, err}
	case t.Of != nil:
		return nil, refuse(Malformed, fmt.Sprintf("send the rows to %q", t.Of.Name), "table %q is a quarantine, which takes no rows of its own", t.Name)
	case len(t.Problems) > 0:
		return nil, &Refusal{Undefined, t.Problems}
	case len(t.Columns) == 0:
		return nil, refuse(Malformed, fmt.Sprintf("declare its columns in tables/%s.yaml", t.Name), "only pipes write to table %q", t.Name)
	}
	return t, nil
}

func newTarget(ctx context.Context, engine *duck.Engine, p *project.Project, t *project.Table) (*target, error) {
	spec, err := plan.TableSpec(ctx, engine, t)
	if diag.In(err) != nil {
		return nil, &Refusal{Undefined, err}
	} else if err != nil {
		return nil, err
	}
	for i, column := range spec.Columns {
		if err := fit.Supports(column.Type); err != nil {
			return nil, &Refusal{Undefined, t.Columns[i].Type.Errorf(diag.YAML, "%v", err)}
		}
	}
	shape, err := fit.New(spec.Columns, spec.Key, p.Zone)
	return &target{spec, shape}, err
}

// CheckKey refuses what cannot be an idempotency key. An empty one is likely a variable that was not set.
func CheckKey(key string) error {
	if key == "" || len(key) > maxKey || !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl) {
		return refuse(Malformed, "use a UUID, or the name of the batch", "an idempotency key is 1 to %d bytes of text", maxKey)
	}
	return nil
}

// explain turns a fault in the rows into a refusal that says where it is.
func explain(shown string, err error) error {
	fault, ok := errors.AsType[*tabular.Error](err)
	if !ok {
		return err
	}
	ground := Malformed
	if errors.Is(err, fit.ErrTooLarge) {
		ground = TooLarge
	}
	if shown == "" {
		return refuse(ground, fault.Hint, "%v", fault)
	}
	return &Refusal{ground, diag.Span{File: shown, Line: int(fault.Line)}.Errorf(diag.Data, "%s", fault.Message).Hintf("%s", fault.Hint)}
}

// settle completes a result with what the store has answered.
func (r Result) settle(batch table.Batch, receipt table.Receipt) (Result, error) {
	switch {
	case errors.Is(receipt.Refusal, table.ErrKeyReused):
		return Result{}, refuse(KeyReused, "give each batch a key of its own, and repeat it byte for byte", "the idempotency key %q has been used for other rows", batch.Key)
	case receipt.Refusal != nil:
		return Result{}, &Refusal{Undefined, receipt.Refusal}
	case receipt.Repeated:
		r = Result{Repeated: true}
	}
	r.Table, r.Accepted, r.Quarantined = batch.Spec.Name, receipt.Accepted, receipt.Quarantined
	return r, nil
}
