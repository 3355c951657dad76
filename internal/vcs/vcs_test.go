package vcs

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestCommitMarksChangedDefinitions(t *testing.T) {
	dir := t.TempDir()
	git := func(args ...string) string {
		output, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	want := func(commit string) {
		t.Helper()
		if got := Commit(t.Context(), dir); got != commit {
			t.Fatalf("got %q, want %q", got, commit)
		}
	}
	git("init")
	want("")
	git("commit", "--allow-empty", "--no-gpg-sign", "-m", "first")
	head := git("rev-parse", "HEAD")
	for _, c := range [][2]string{{"notes.txt", head}, {"penstock.yaml", head + "+changes"}} {
		if err := os.WriteFile(filepath.Join(dir, c[0]), nil, 0o666); err != nil {
			t.Fatal(err)
		}
		want(c[1])
	}
}
