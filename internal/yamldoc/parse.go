// Package yamldoc reads definitions from YAML. Every value keeps its place and its spelling, and
// reading goes on past a problem so that all of them are reported at once.
package yamldoc

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"penstock/internal/diag"
)

// Limits on a definition file.
const (
	MaxSize  = 4 << 20
	maxDepth = 64
)

type document struct {
	file    *diag.Document
	anchors map[string][]*ast.AnchorNode
}

// Parse reads one document. An empty file gives a value that is absent.
func Parse(path string, content []byte) (Value, *diag.Diagnostic) {
	whole := diag.Span{File: path}
	if len(content) > MaxSize {
		return Value{}, whole.Errorf(diag.YAML, "the file is larger than the limit of %d MiB", MaxSize>>20)
	}
	if !utf8.Valid(content) {
		return Value{}, whole.Errorf(diag.YAML, "the file is not UTF-8").Hintf("save it as UTF-8")
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
	doc := &document{file: diag.NewDocument(path, text), anchors: map[string][]*ast.AnchorNode{}}
	tokens := lexer.Tokenize(text)
	if deep := tooDeep(tokens); deep != nil {
		return Value{}, doc.at(deep).Errorf(diag.YAML, "the YAML is nested deeper than the limit of %d levels", maxDepth)
	}
	file, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return Value{}, doc.at(syntax.GetToken()).Errorf(diag.YAML, "invalid YAML: %s", syntax.GetMessage())
	} else if err != nil {
		return Value{}, whole.Errorf(diag.YAML, "invalid YAML: %v", err)
	}
	root := Value{doc: doc}
	for _, part := range file.Docs {
		if part.Body == nil || part.Body.Type() == ast.DirectiveType {
			continue
		}
		if root.node != nil {
			return Value{}, doc.at(part.Body.GetToken()).Errorf(diag.YAML, "a file holds one definition, but a second starts here")
		}
		for _, found := range ast.Filter(ast.AnchorType, part.Body) {
			anchor := found.(*ast.AnchorNode)
			name := anchor.Name.GetToken().Value
			doc.anchors[name] = append(doc.anchors[name], anchor)
		}
		root = doc.value(part.Body)
	}
	return root, nil
}

// tooDeep finds a token inside too many brackets, or too many "- " on one line. Nesting by
// indentation needs no limit, since the file's size bounds it.
func tooDeep(tokens token.Tokens) *token.Token {
	brackets, dashes, line := 0, 0, 0
	for _, t := range tokens {
		if t.Position.Line != line {
			line, dashes = t.Position.Line, 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			dashes++
		default:
		}
		if brackets+dashes > maxDepth {
			return t
		}
	}
	return nil
}

func (d *document) at(t *token.Token) diag.Span {
	return d.file.At(t.Position.Line, t.Position.Column)
}

// value looks through anchors, aliases and `!!str`. What it cannot resolve stays as it is, and is
// then reported as a value of the wrong kind.
func (d *document) value(node ast.Node) Value {
	for range maxDepth {
		switch n := node.(type) {
		case *ast.AnchorNode:
			node = n.Value
		case *ast.TagNode:
			if n.Start.Value == "!!str" {
				node = n.Value
			}
		case *ast.AliasNode:
			for _, anchor := range d.anchors[n.Value.GetToken().Value] {
				if anchor.Start.Position.Offset < n.Start.Position.Offset {
					node = anchor
				}
			}
		default:
			return Value{node: node, doc: d}
		}
	}
	return Value{node: node, doc: d}
}
