package edit

import (
	"context"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/yamldoc"
)

// Apply gives the text of a pipe or a template after an edit. A refusal is a *diag.Diagnostic. Set,
// SetHead, Offer and Pin never call the tracer.
func Apply(ctx context.Context, file, text string, e Edit, trace Tracer) (Edited, error) {
	d, problem := open(file, text)
	if problem == nil {
		problem = d.check(e)
	}
	if problem != nil {
		return Edited{}, problem
	}
	var n *item
	if !slices.Contains([]Op{Add, SetHead, Offer, Pin}, e.Op) {
		if n, problem = d.find(e.Node); problem != nil {
			return Edited{}, problem
		}
	}
	switch e.Op {
	case Set:
		n.set(e.Body.tree())
	case SetHead:
		d.setHead(e.Body.tree())
	case Offer:
		problem = d.offer(e)
	case Pin:
		problem = d.pin(e.Node)
	default:
		g, err := newGraph(ctx, d, text, trace)
		if err != nil {
			return Edited{}, err
		}
		n, problem = g.apply(e, n)
	}
	if problem != nil {
		return Edited{}, problem
	}
	var edited Edited
	if edited.Text, problem = d.text(); problem != nil {
		return Edited{}, problem
	}
	if n != nil {
		edited.Node = n.name()
	}
	return edited, nil
}

// check refuses an edit that lacks something, and a file that has no place for it.
func (d *document) check(e Edit) *diag.Diagnostic {
	_, problem := d.file.Bytes()
	nodes := d.root.Get("nodes")
	switch {
	case problem != nil:
		return problem.Hintf("make the change in the YAML itself")
	case d.root.Kind != yamldoc.Map:
		return d.refuse(nil, "this file is not a mapping of keys to values").Hintf("start it with `nodes:`")
	case e.Op == Add && nodes != nil && nodes.Kind != yamldoc.List && nodes.Kind != yamldoc.Null:
		return d.refuse(nil, "\"nodes\" is not a list").Hintf("start each node with \"- \"")
	case (e.Op == Set || e.Op == SetHead) && e.Body == nil, (e.Op == SetHead || e.Op == Add) && e.Body != nil && e.Body.Shape != Map:
		return d.refuse(nil, "%s needs a body that is a map", e.Op).Hintf("send the keys and their values as `body`")
	case (e.Op == Connect || e.Op == Disconnect) && e.From == "":
		return d.refuse(nil, "%s needs a table", e.Op).Hintf("name it in `from`")
	}
	return nil
}
