// Package vcs asks git about the project.
package vcs

import (
	"context"
	"os/exec"
	"strings"
)

// Commit names the commit that dir has checked out, followed by "+changes" if its definitions
// differ from it. It is empty when there is no commit, or no git.
func Commit(ctx context.Context, dir string) string {
	// These options keep git from taking a lock, or running a program that the repository names.
	status, err := exec.CommandContext(ctx, "git", "-C", dir, "--no-optional-locks", "-c", "core.fsmonitor=false",
		"status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--", "penstock.yaml", "pipes", "sources").Output()
	if err != nil {
		return ""
	}
	commit, changes := "", ""
	for line := range strings.Lines(string(status)) {
		if id, ok := strings.CutPrefix(line, "# branch.oid "); ok {
			commit = strings.TrimSpace(id)
		} else if !strings.HasPrefix(line, "#") {
			changes = "+changes"
		}
	}
	if commit == "(initial)" {
		return ""
	}
	return commit + changes
}
