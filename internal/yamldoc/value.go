package yamldoc

import (
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"penstock/internal/diag"
)

// Value is a part of a document. The zero Value is absent.
type Value struct {
	node ast.Node
	doc  *document
	// Key is the key that the value stands under, if any.
	Key diag.Text
}

// Given reports whether there is a value, and it is not null.
func (v Value) Given() bool { return v.node != nil && v.node.Type() != ast.NullType }

// IsList reports whether the value is a sequence.
func (v Value) IsList() bool { return v.node != nil && v.node.Type() == ast.SequenceType }

// IsMap reports whether the value is a mapping.
func (v Value) IsMap() bool { return v.node != nil && v.node.Type() == ast.MappingType }

// IsInt reports whether the value is written as a whole number, without quotes.
func (v Value) IsInt() bool { return v.node != nil && v.node.Type() == ast.IntegerType }

// IsBool reports whether the value is written as true or false, without quotes.
func (v Value) IsBool() bool { return v.node != nil && v.node.Type() == ast.BoolType }

// IsFloat reports whether the value is written as a fraction, without quotes.
func (v Value) IsFloat() bool { return v.node != nil && v.node.Type() == ast.FloatType }

// IsPlain reports whether the value is a scalar without quotes, on the line of its key.
func (v Value) IsPlain() bool {
	if _, isScalar := v.scalar(); !isScalar || v.node.Type() == ast.LiteralType {
		return false
	}
	kind := v.node.GetToken().Type
	return kind != token.SingleQuoteType && kind != token.DoubleQuoteType
}

// scalar is the value as it is spelled, so that 007, NO and 1.10 stay what they are.
func (v Value) scalar() (diag.Text, bool) {
	switch n := v.node.(type) {
	case *ast.LiteralNode:
		return diag.Written(n.Value.Value, v.doc.file, n.Start.Position.Line+1, 1), true
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.InfinityNode, *ast.NanNode, *ast.MergeKeyNode, *ast.NullNode:
		t := n.GetToken()
		return diag.Written(t.Value, v.doc.file, t.Position.Line, t.Position.Column), true
	}
	return diag.Text{}, false
}

// Place is where a problem with the value is shown: at a scalar itself, or else at its key.
func (v Value) Place() diag.Text {
	if text, ok := v.scalar(); ok && v.Given() {
		return text
	}
	if v.Key.Value != "" || v.doc == nil {
		return v.Key
	}
	if mapping, ok := v.node.(*ast.MappingNode); ok && len(mapping.Values) > 0 {
		return v.doc.value(mapping.Values[0].Key).Place()
	}
	if v.node == nil {
		return diag.Written("", v.doc.file, 1, 1)
	}
	at := v.node.GetToken().Position
	return diag.Written("", v.doc.file, at.Line, at.Column)
}

// Fields is a mapping whose keys have been checked.
type Fields map[string]Value

// Has reports whether the key is written, even with no value.
func (f Fields) Has(key string) bool { return f[key].Key.Value != "" }
