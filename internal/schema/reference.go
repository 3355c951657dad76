package schema

import (
	"fmt"
	"strings"

	"penstock/internal/node"
	"penstock/internal/spec"
)

// Reference is the Markdown that documents each kind of node.
func Reference() string {
	var page strings.Builder
	for i, kind := range node.Kinds {
		fmt.Fprintf(&page, "[%s](#%[1]s)%s", kind.Key, map[bool]string{false: " ·\n", true: "\n"}[i == len(node.Kinds)-1])
	}
	for _, kind := range node.Kinds {
		fmt.Fprintf(&page, "\n### %s\n\n%s\n\n```yaml\n%s\n```\n", kind.Key, kind.Doc, kind.Example)
		if len(kind.Fields) > 0 {
			page.WriteString("\n| Setting | Takes | Meaning |\n|---|---|---|\n")
			settings(&page, &kind.Field, "")
		}
		if kind.Rejects != "" {
			fmt.Fprintf(&page, "\nRejects: %s\n", kind.Rejects)
		}
	}
	return page.String()
}

func settings(page *strings.Builder, record *spec.Field, path string) {
	for i, field := range record.Fields {
		meaning := field.Doc
		if field.Required {
			meaning = "Required. " + meaning
		}
		if field.Default != "" {
			meaning += " Default: `" + field.Default + "`."
		}
		if field.Key == record.Short && path == "" {
			meaning += " It may stand alone after `" + record.Key + ":`."
		}
		fmt.Fprintf(page, "| `%s%s` | %s | %s |\n", path, field.Key, takes(&field), meaning)
		if field.Type == spec.Record {
			settings(page, &record.Fields[i], path+field.Key+".")
		} else if field.Of != nil && field.Of.Type == spec.Record {
			settings(page, field.Of, path+field.Key+"[].")
		}
	}
}

func takes(f *spec.Field) string {
	switch f.Type {
	case spec.Choice:
		return "`" + strings.Join(f.Choices, "`, `") + "`"
	case spec.Flag:
		return "`true`, `false`"
	case spec.List:
		if f.Of.Type == spec.Record {
			return "list"
		}
		return "list of " + takes(f.Of) + "s"
	case spec.Map:
		return string(f.Keys) + ": " + takes(f.Of)
	case spec.Record:
		return "mapping"
	case spec.Aggregate, spec.Window:
		return "expression"
	case spec.Order:
		return "sort key"
	case spec.Any:
		return "value"
	default:
		return string(f.Type)
	}
}
