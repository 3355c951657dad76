package workspace

import (
	_ "embed" // for the runner
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"penstock/internal/project"
)

// runner is the part that is the same in every script.
//
//go:embed bundle_runner.py
var runner string

type bundled struct{ name, content string }

// script holds no time and no path of this machine, so that two of them differ only where the pipes do.
type script struct {
	project *project.Project
	pipe    *project.Pipe
	files   []bundled
	// reads is for people. data has those of them that are sources merely by lying in data/.
	reads, data []string
	tables      []string
}

func environmentName(variable string) string { return "PENSTOCK_VAR_" + strings.ToUpper(variable) }

func (s script) render() []byte {
	out := fmt.Appendf(nil, "#!/usr/bin/env python3\n\"\"\"%s\"\"\"\n\n", python(s.docstring(), true))
	imports, functions, _ := strings.Cut(runner, "# The pipe's constants go here.\n")
	out = fmt.Appendf(out, "%sPIPE = \"%s\"\n\n", imports, python(s.pipe.Name, false))
	list := func(comment, name string, items []string) {
		out = fmt.Appendf(out, "# %s\n%s = [", comment, name)
		for _, item := range items {
			out = fmt.Appendf(out, "\n    \"%s\",", python(item, false))
		}
		if len(items) > 0 {
			out = append(out, '\n')
		}
		out = append(out, "]\n\n"...)
	}
	list("The files that are sources by lying in data/.", "DATA", s.data)
	list("The kept tables that it reads or writes, which lie in $PENSTOCK_STATE.", "TABLES", s.tables)
	list("The variables that $PENSTOCK_VAR_NAME can set.", "VARIABLES", project.Names(s.project.Variables))
	out = append(out, "FILES = {}\n"...)
	for _, file := range s.files {
		out = fmt.Appendf(out, "\nFILES[\"%s\"] = \"\"\"\\\n%s\"\"\"\n", python(file.name, false), python(file.content, true))
	}
	return append(out, functions...)
}

func (s script) docstring() string {
	text := fmt.Sprintf("Runs the pipe %s, from the Penstock project %s.\n", s.pipe.Name, s.project.Name)
	if description := strings.TrimSpace(s.pipe.Description); description != "" {
		text += "\n" + description + "\n"
	}
	text += `
    python3 THIS_FILE [--dir DIR] [flags of ` + "`penstock run`" + `]

Or import it, and call run("--force", dir="DIR"). It needs penstock on PATH, or
in $PENSTOCK. Data is read and exports are written in DIR, by default the
current folder.
`
	section := func(title string, items []string) {
		if len(items) > 0 {
			text += "\n" + title + ":\n    " + strings.Join(items, "\n    ") + "\n"
		}
	}
	var environments, params, required []string
	for _, env := range s.project.Environments {
		environments = append(environments, env.Name)
	}
	for _, param := range s.pipe.Params {
		if param.Default == nil {
			params = append(params, param.Name.Value+" (required)")
		} else {
			params = append(params, param.Name.Value)
		}
	}
	for _, variable := range s.project.Variables {
		if slices.ContainsFunc(s.project.Environments, func(env project.Environment) bool { return !hasValue(variable, env) }) {
			required = append(required, fmt.Sprintf("%s, or $%s", variable.Name.Value, environmentName(variable.Name.Value)))
		}
	}
	section("Data that it reads", s.reads)
	section("Kept tables, in $PENSTOCK_STATE", s.tables)
	section("Params, for --param", params)
	section("Variables that need a value, for --var", required)
	if len(environments) > 1 {
		section("Environments, for --env; the first is the default", environments)
	}
	return text
}

// python spells text for the inside of a string in double quotes, or in three of them. It escapes
// only what Python would change or end at, and what a reader could not see.
func python(text string, triple bool) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		rest := text[size:]
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\udc%02x`, text[0]) // Python's surrogateescape turns it back into the byte
		case r == '\\', r == '"' && (!triple || rest == "" || strings.HasPrefix(rest, `""`) || rest == `"`):
			out.WriteString(`\` + string(r))
		case r == '\r':
			out.WriteString(`\r`)
		case unicode.IsPrint(r), triple && (r == '\n' || r == '\t'):
			out.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&out, `\U%08x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
		text = rest
	}
	return out.String()
}
