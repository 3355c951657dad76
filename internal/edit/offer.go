package edit

import (
	"cmp"
	"slices"
	"strings"

	"penstock/internal/diag"
	"penstock/internal/yamldoc"
)

// offerKeys are those that make a pipe more than a draft.
var offerKeys = []string{"share", "publish", "to"}

func (d *document) isOffered() bool {
	return slices.ContainsFunc(offerKeys, func(key string) bool { return !isBlank(d.root.Get(key)) })
}

func (d *document) offer(e Edit) *diag.Diagnostic {
	switch {
	case d.isTemplate():
		return d.refuse(nil, "a template cannot be shared, published or materialized").Hintf("do that to a pipe that uses it")
	case !slices.Contains(offerKeys, e.Kind):
		return d.refuse(nil, "%q is no way to offer a pipe", e.Kind).Hintf("choose one of %s", strings.Join(offerKeys, ", "))
	case len(d.nodes) == 0 && e.Name != "":
		return d.refuse(nil, "this pipe has no nodes, so it has no output").Hintf("add a node first")
	}
	// Publishing shares too. The key is changed where it stands, so that its comments stay.
	if shared := d.root.Get("share"); e.Kind == "publish" && shared != nil && d.root.Get("publish") == nil && strings.EqualFold(shared.Text, e.Name) {
		shared.Key = "publish"
	}
	head := d.head()
	switch old := head.Get(e.Kind); {
	case e.Name == "":
		head.Items = slices.DeleteFunc(head.Items, func(entry *yamldoc.Tree) bool { return entry == old })
	case old != nil && old.Kind == yamldoc.Map:
		put(old, scalar("table", e.Name))
	default:
		put(head, scalar(e.Kind, e.Name))
	}
	if d.setHead(head); e.Name == "" || (e.Node == "" && !isBlank(d.root.Get("output"))) {
		return nil
	}
	return d.pin(cmp.Or(e.Node, d.defaultOutput()))
}

// pin takes a node, or one of its other outputs such as known.rejects.
func (d *document) pin(address string) *diag.Diagnostic {
	if d.isTemplate() {
		return d.refuse(nil, "a template names its outputs in `outputs`").Hintf("change them in its settings")
	}
	name, _, _ := strings.Cut(address, ".")
	if _, problem := d.find(name); problem != nil {
		return problem
	}
	head := d.head()
	put(head, scalar("output", address))
	d.setHead(head)
	return nil
}
