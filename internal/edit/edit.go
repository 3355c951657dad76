// Package edit reads a pipe's YAML as the canvas sees it, and applies the canvas's edits to that text.
// An edit changes only the lines concerned, and nothing here touches the disk.
package edit

import (
	"context"

	"penstock/internal/plan"
)

// Op names an edit.
type Op string

// The edits.
const (
	// Add makes a node from Body, or else an unset one of Kind, that reads From. With Before, it goes
	// on the edge from From to that node. Name is a wish, and is made unique.
	Add Op = "add"
	// Set gives Node another Body.
	Set Op = "set"
	// SetHead replaces the keys beside `nodes` with Body.
	SetHead Op = "set_head"
	// Connect makes Node read From, in the place of Instead if that is given.
	Connect Op = "connect"
	// Disconnect makes Node stop reading From.
	Disconnect Op = "disconnect"
	// Rename gives Node a new Name, and every reference follows.
	Rename Op = "rename"
	// Duplicate copies Node.
	Duplicate Op = "duplicate"
	// Delete removes Node. Its readers read its input instead.
	Delete Op = "delete"
	// Offer sets the key Kind, which is share, publish or to, to Name, and pins the output: Node, or by default
	// the present one. With no Name it takes the key out.
	Offer Op = "offer"
	// Pin makes Node the output.
	Pin Op = "pin"
	// Detach replaces the use Node with its template's nodes. That takes the whole project, so Apply's caller does it.
	Detach Op = "detach"
)

// Edit is one change to a pipe or a template. A table is named as in `from:`.
type Edit struct {
	Op      Op     `json:"op" enum:"add,set,set_head,connect,disconnect,rename,duplicate,delete,offer,pin,detach"`
	Node    string `json:"node,omitempty"`
	Name    string `json:"name,omitempty"`
	Kind    string `json:"kind,omitempty"`
	From    string `json:"from,omitempty"`
	Before  string `json:"before,omitempty"`
	Instead string `json:"instead,omitempty"`
	Body    *Value `json:"body,omitempty"`
}

// Edited is the text after an edit.
type Edited struct {
	Text string
	// Node is the one that was made or changed. It is empty after Delete, SetHead, Offer and Pin.
	Node string
}

// Tracer tells what the nodes read, if the file had this text.
type Tracer func(ctx context.Context, text string) (plan.Traced, error)
