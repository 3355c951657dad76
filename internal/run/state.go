package run

import (
	"encoding/json"

	"penstock/internal/compute"
	"penstock/internal/digest"
	"penstock/internal/plan"
)

// goodState is what a node was made from when it last finished, to name what has changed since.
type goodState struct {
	Key string `json:"key"`
	// Before is the key of the result that this one replaced.
	Before string            `json:"before,omitempty"`
	Code   string            `json:"code"`
	Values map[string]string `json:"values,omitempty"`
	Inputs map[string]string `json:"inputs,omitempty"`
}

func stateOf(session *compute.Session, step *plan.Step) goodState {
	state := goodState{Key: session.Key(step), Code: step.Code, Values: map[string]string{}, Inputs: map[string]string{}}
	for _, binding := range step.Values {
		state.Values[binding.Label] = binding.Value.String()
	}
	for _, input := range step.Inputs {
		state.Inputs[input.Name] = session.Key(input)
	}
	return state
}

const sealedPrefix = "sealed:"

// sealed stands for a secret value. It tells whether that has changed, and not what it was.
func sealed(text string) string { return sealedPrefix + digest.Of(sealedPrefix, text) }

// followedBy is the key of the result before the one with this key.
func (last *goodState) followedBy(key string) string {
	switch {
	case last == nil:
		return ""
	case last.Key == key:
		return last.Before
	}
	return last.Key
}

// goodStates are an environment's, as the history keeps them.
type goodStates map[string]string

// stateName keeps what a sample gave apart from what the full data did.
func stateName(step *plan.Step) string {
	if len(step.Samples) > 0 {
		return step.Name + " on a sample"
	}
	return step.Name
}

// of is nil for a step that has never finished.
func (all goodStates) of(step *plan.Step) (state *goodState) {
	if json.Unmarshal([]byte(all[stateName(step)]), &state) != nil {
		return nil
	}
	return state
}

func (r *runner) rememberState(t *task) {
	step, last := t.Step, r.before.of(t.Step)
	state := stateOf(r.session, step)
	for name, shown := range r.mask.Bindings(step.Values) {
		if text := step.Values[name].Value.String(); shown.Value.String() != text {
			state.Values[shown.Label] = sealed(text)
		}
	}
	if state.Before = last.followedBy(state.Key); last != nil && !t.known {
		state.Before = last.Key // a forced run follows the same result
	}
	encoded, _ := json.Marshal(state) // text always encodes
	if name := stateName(step); string(encoded) != r.before[name] {
		r.remember(name, string(encoded))
	}
}
