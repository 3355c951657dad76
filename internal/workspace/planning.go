package workspace

import (
	"context"
	"math"
	"time"

	"penstock/internal/compute"
	"penstock/internal/diag"
	"penstock/internal/plan"
	"penstock/internal/project"
	"penstock/internal/secret"
	"penstock/internal/source"
)

// compile asks a compiler for the plan of one call.
type compile func(*plan.Compiler) (*plan.Plan, error)

// planned is a plan, with the compiler that made it and perhaps a session on it.
type planned struct {
	*plan.Plan
	compiler *plan.Compiler
	session  *compute.Session
}

func (w *Workspace) plan(request plan.Request, how compile) (p planned, err error) {
	if p.compiler, err = w.Compiler(request); err == nil {
		p.Plan, err = how(p.compiler)
	}
	return p, err
}

// session plans a call that runs nothing. A run starts its own, once it is in the history.
func (w *Workspace) session(ctx context.Context, request plan.Request, how compile, policy compute.Policy, monitor compute.Monitor) (planned, error) {
	p, err := w.plan(request, how)
	if err == nil {
		p.session, err = w.Session(ctx, p.Plan, policy, monitor)
	}
	return p, err
}

// Compiler compiles the project for one request.
func (w *Workspace) Compiler(request plan.Request) (*plan.Compiler, error) {
	return w.compilerOf(w.Project, request)
}

func (w *Workspace) compilerOf(p *project.Project, request plan.Request) (*plan.Compiler, error) {
	compiler, err := plan.NewCompiler(w.engine, p, w.Root, request)
	if compiler != nil {
		compiler.Tables = w.Tables
	}
	return compiler, err
}

// SavedCompiler compiles the project as it is on disk, without the workspace's drafts.
func (w *Workspace) SavedCompiler(request plan.Request) (*plan.Compiler, error) {
	saved, err := Drafts{}.Load(w.Root)
	if err != nil {
		return nil, err
	}
	return w.compilerOf(saved, request)
}

// Hiding takes the secrets out of an error's diagnostics, which may quote any value. The compiler may be nil.
func (w *Workspace) Hiding(compiler *plan.Compiler, err error) error {
	if problems := diag.In(err); len(problems) > 0 && compiler != nil {
		secrets := secret.Among(w.Project, compiler.Variables())
		for _, problem := range problems {
			*problem = *secrets.Problem(problem)
		}
	}
	return err
}

// Session starts work on a plan.
func (w *Workspace) Session(ctx context.Context, p *plan.Plan, policy compute.Policy, monitor compute.Monitor) (*compute.Session, error) {
	policy.MayRead = w.mayRead
	session, err := compute.Start(ctx, w.engine, w.Store, p, policy, monitor)
	if err == nil {
		w.sessions = append(w.sessions, session)
	}
	return session, err
}

// Looking downloads a URL only if there is no copy of it, of any age.
func Looking(reuse compute.Reuse) compute.Policy {
	return compute.Policy{Reuse: reuse, Downloads: source.Downloads{MaxAge: time.Duration(math.MaxInt64)}}
}

func ofTargets(ctx context.Context, targets []string, checking bool) compile {
	return func(c *plan.Compiler) (*plan.Plan, error) { return c.Targets(ctx, targets, checking) }
}
