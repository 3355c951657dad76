package compute

import (
	"crypto/rand"
	"slices"

	"penstock/internal/diag"
	"penstock/internal/digest"
	"penstock/internal/plan"
	"penstock/internal/tabular"
)

// name gives a pinned step the key of its last draw while that result is stored, and otherwise a
// new one. Keys chain, so nothing computed from one answer is ever mixed with another.
func (s *Session) name(step *plan.Step) {
	if s.states[step] != nil {
		return
	}
	keys, lineages := make([]string, len(step.Inputs)), make([]string, len(step.Inputs))
	for i, input := range step.Inputs {
		keys[i], lineages[i] = s.states[input].key, s.states[input].lineage
	}
	if step.Source != nil {
		if keys = []string{step.Source.Version()}; step.Sample.Partial() {
			keys = append(keys, digest.Of(step.Sample))
		}
	}
	st := &state{fingerprint: digest.Of(step.Code, keys)}
	st.key, s.states[step] = st.fingerprint, st
	st.tentative = slices.ContainsFunc(step.Inputs, func(input *plan.Step) bool { return s.states[input].tentative })
	if st.lineage = st.key; st.tentative {
		st.lineage = digest.Of(step.Code, lineages)
	}
	if !step.Pinned() {
		return
	}
	stored := func(fact string) (ok bool) {
		if s.store.Facts.Get(fact+st.fingerprint, &st.key) {
			_, ok = s.store.Results.Hold(st.key)
		}
		return ok
	}
	if s.accepts(step) && stored("draw:") {
		st.lineage = st.key
		return
	}
	if st.tentative = s.policy.Tentative; st.tentative && stored("look:") {
		return
	}
	st.key, st.drawn = digest.Of(st.fingerprint, rand.Text()), true
}

func (s *Session) accepts(step *plan.Step) bool {
	// A new draw in a sampled run would make the full results below it stale.
	return s.policy.Reuse == Everything || (s.sampled && step.Pinned() && len(step.Samples) == 0) || (s.policy.Reuse == Stable && !step.Volatile)
}

// Key names the step's result.
func (s *Session) Key(step *plan.Step) string { return s.states[step].key }

// Fingerprint is Key without the step's own draw.
func (s *Session) Fingerprint(step *plan.Step) string { return s.states[step].fingerprint }

// Lineage changes when the step's rows must, and not when a look merely draws another of its answers.
func (s *Session) Lineage(step *plan.Step) string { return s.states[step].lineage }

// Result records that a step was computed without error. It may be stored, or only derivable.
type Result struct {
	// Rows is nil if they were not counted.
	Rows *int64 `json:"rows"`
	// Whole means that every value was computed, not only those that its readers needed.
	Whole bool `json:"whole,omitempty"`
}

// Result looks up an earlier computation of the step.
func (s *Session) Result(step *plan.Step) (result Result, ok bool) {
	ok = s.accepts(step) && !s.states[step].drawn && !s.states[step].tentative && s.store.Facts.Get("result:"+s.Key(step), &result)
	return result, ok
}

// Accept records the result, and makes it the answer that a pinned step gives from now on.
func (s *Session) Accept(step *plan.Step, result Result) {
	s.store.Facts.Put("result:"+s.Key(step), result)
	if st := s.states[step]; st.drawn {
		s.store.Facts.Put("draw:"+st.fingerprint, st.key)
	}
}

// Credit names the run that first gave a step its present result. A result that only a look has stored has none.
type Credit struct {
	Run     int64            `json:"run"`
	Columns []tabular.Column `json:"columns"`
}

// CreditOf looks a result's credit up by its key.
func (s *Session) CreditOf(key string) (credit Credit, ok bool) {
	ok = s.store.Facts.Get("credit:"+key, &credit)
	return credit, ok
}

// GiveCredit records the run of a step that has been bound.
func (s *Session) GiveCredit(step *plan.Step, run int64) {
	s.store.Facts.Put("credit:"+s.Key(step), Credit{run, s.Columns(step)})
}

// Look is the statement by which a look stored a result, for the log of the run that takes it. It holds no values.
type Look struct {
	SQL   string   `json:"sql"`
	Nodes []string `json:"nodes"`
}

func (s *Session) recordLook(step *plan.Step, fusion *plan.Fusion, sql diag.Text) {
	look := Look{SQL: sql.Value}
	for _, computed := range fusion.Steps {
		if computed.Node != "" && s.states[computed].located == "" {
			look.Nodes = append(look.Nodes, computed.Name)
		}
	}
	s.store.Facts.Put("statement:"+s.Key(step), look)
}

// LookAt finds the look that stored the step's result.
func (s *Session) LookAt(step *plan.Step) (look Look, ok bool) {
	ok = s.store.Facts.Get("statement:"+s.Key(step), &look)
	return look, ok
}

// Verdict is what a test counted, or what a message said.
type Verdict struct {
	Count    int64     `json:"count"`
	Messages []Message `json:"messages,omitempty"`
}

// Message is a row of a `-- @message`.
type Message struct {
	Level string `json:"level"`
	Text  string `json:"text"`
}

// Fails reports whether the verdict stops the check's node.
func (v Verdict) Fails(check *plan.Check) bool {
	return v.Count > 0 && !check.Warning && !check.Message
}

// Verdict looks up an earlier verdict on the same rows.
func (s *Session) Verdict(check *plan.Check) (verdict Verdict, ok bool) {
	ok = s.accepts(check.Query) && s.store.Facts.Get(s.verdictKey(check), &verdict)
	return verdict, ok
}

func (s *Session) verdictKey(check *plan.Check) string {
	return "verdict:" + digest.Of(s.Fingerprint(check.Query), check.Message)
}
