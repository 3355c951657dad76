package folder

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func (f *Folder) send(name, text string, replace bool) error {
	_, _, err := f.Upload(name, strings.NewReader(text), replace)
	return err
}

func TestUploadReplacesOnlyWhenAsked(t *testing.T) {
	f := newFolder(t)
	if path, name, err := f.Upload("Orders.csv.gz", strings.NewReader("one"), false); err != nil || path != "data/Orders.csv.gz" || name != "Orders" {
		t.Fatal(path, name, err)
	}
	conflicts(t, f.send("Orders.csv.gz", "two", false), "data/Orders.csv.gz", "")
	f.holds(t, "data/Orders.csv.gz", "one")
	must(t, f.send("Orders.csv.gz", "two", true))
	f.holds(t, "data/Orders.csv.gz", "two")
	f.lists(t, "data", "Orders.csv.gz")
}

func TestUploadNames(t *testing.T) {
	f := newFolder(t, "data/orders.xlsx", "", "sources/rates.yaml", "file: raw/rates.csv",
		"sources/awaited.yaml", "options: {delimiter: ';'}", "sources/named.yaml", "file: data/named.csv",
		"pipes/p.yaml", "share: totals\nnodes:\n  - a: {sql: SELECT 1}")
	for name, want := range map[string]string{
		"Orders.csv": "data/orders.xlsx", "rates.csv": "sources/rates.yaml", "TOTALS.json": "pipes/p.yaml",
		"notes.txt": "csv, json, xlsx, parquet", "../a.csv": "is a path", ".a.csv": "dot-file", "~$a.xlsx": "lock file",
	} {
		refused(t, f.send(name, "", true), want)
	}
	must(t, f.send("awaited.csv", "", false), f.send("named.csv", "", false))
	f.lists(t, "data", "awaited.csv", "named.csv", "orders.xlsx")
}

func TestABrokenUploadLeavesNothing(t *testing.T) {
	// A killed process leaves a staged file that nobody has locked.
	f := newFolder(t, "data/a.csv", "old", "data/"+staging+"/KILLED", "half")
	_, _, err := f.Upload("a.csv", io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF)), true)
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Fatal(err)
	}
	refused(t, f.upload("data/a.csv", "a", strings.NewReader("12345"), true, 4), "larger than")
	f.holds(t, "data/a.csv", "old")
	f.lists(t, "data", "a.csv")
}

func TestUploadsSideBySide(t *testing.T) {
	for other, want := range map[string][]string{"b.csv": {"a.csv", "b.csv"}, "a.csv": {"a.csv"}} {
		f := newFolder(t)
		body, sender := io.Pipe()
		done := make(chan error)
		go func() {
			_, _, err := f.Upload("a.csv", body, false)
			done <- err
		}()
		_, err := sender.Write([]byte("slow"))
		must(t, err, f.send(other, "quick", false))
		f.holds(t, "data/"+staging+"/"+ignoreFile, "*\n")
		must(t, sender.Close())
		if other == "a.csv" {
			conflicts(t, <-done, "data/a.csv", "")
		} else {
			must(t, <-done)
			f.holds(t, "data/a.csv", "slow")
		}
		f.holds(t, "data/"+other, "quick")
		f.lists(t, "data", want...)
	}
}
