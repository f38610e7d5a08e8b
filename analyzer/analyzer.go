// Package analyzer checks a chart or a Go template for all values, Kubernetes versions and Helm versions at once.
package analyzer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/survey"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/given"
	"github.com/chartvet/chartvet/parser"
)

// Options narrow the inputs that are analysed. Each is the flag of the same name; the zero value narrows nothing.
type Options struct {
	KubeVersion string
	HelmVersion string
	Values      parser.Values
	APIVersions []string
	Exact       bool
	CRDs        []string
	ReleaseName string
	Namespace   string
	// CustomAPIs says when the versions of custom resources come and go. It has no flag.
	CustomAPIs []CustomAPI
	// Functions, unless it is nil, names all that plain templates can call beside Go's own.
	// "sprig" and "helmfile" stand for all of theirs. It has no flag.
	Functions []string
}

// A CustomAPI is the life of a custom resource's version, in minors of Kubernetes 1. Zero leaves a bound open.
type CustomAPI struct {
	APIVersion string
	Kind       string // empty for every kind of the apiVersion
	// First and Last are the first and the last minor that serve it.
	First, Last, Deprecated int
	Replacement             string // an apiVersion, or empty
}

// An Analyzer applies every rule. It is safe for concurrent use on different inputs.
type Analyzer struct {
	valuesFiles []string
	inline      map[string]any // the values that are in no values file
	given       inputs.Given
	secrets     given.Secrets
	kubes       kube.Range
	helms       []kube.Helm
}

var (
	releaseName    = regexp.MustCompile(`^[a-z0-9]([-.a-z0-9]{0,51}[a-z0-9])?$`)
	errReleaseName = errors.New("a release's name has at most 53 small letters, digits, dashes and dots, and a letter or digit at each end")
)

// New checks the options and reads the values files that they name.
func New(options Options) (*Analyzer, error) {
	a := &Analyzer{given: inputs.Given{APIVersions: options.APIVersions, Exact: options.Exact, ReleaseName: options.ReleaseName, Namespace: options.Namespace, Functions: options.Functions}}
	for _, c := range options.CustomAPIs {
		a.given.CustomAPIs = append(a.given.CustomAPIs, kube.API{
			APIVersion: c.APIVersion, Kind: c.Kind, Replacement: c.Replacement, OnByDefault: true,
			First: c.First, Last: cmp.Or(c.Last, kube.Never), Deprecated: cmp.Or(c.Deprecated, kube.Never),
		})
	}
	var err error
	if a.kubes, err = kube.ParseRange(options.KubeVersion); err != nil {
		return nil, fmt.Errorf("--kube-version: %w", err)
	}
	if a.helms, err = kube.ParseHelms(options.HelmVersion); err != nil {
		return nil, fmt.Errorf("--helm-version: %w", err)
	}
	if a.given.CRDs, err = parser.ReadDefinitions(options.CRDs); err != nil {
		return nil, fmt.Errorf("--crds: %w", err)
	}
	if name := options.ReleaseName; name != "" && !releaseName.MatchString(name) {
		return nil, fmt.Errorf("--release-name: %w", errReleaseName)
	}
	if a.given.Sources, err = options.Values.Stack(); err != nil {
		return nil, err
	}
	a.given.Values, a.secrets = a.given.Sources.Values(), a.given.Sources.Secrets()
	a.valuesFiles, a.inline, err = a.given.Sources.ForHelm()
	return a, err
}

// Analyze returns the report for one input.
func (a *Analyzer) Analyze(input *parser.Input) (Report, error) {
	analysis, err := a.Inspect(context.Background(), input, Preview{})
	if err != nil {
		return Report{}, err
	}
	return analysis.Report, nil
}

// Inspect is Analyze for editors: it can be cancelled, and its result answers questions about lines. preview may be zero.
func (a *Analyzer) Inspect(ctx context.Context, input *parser.Input, preview Preview) (_ *Analysis, err error) {
	defer recoverInto(&err, input.Path)
	finder, surveyed, versions, err := a.evaluate(ctx, input, nil)
	if err != nil {
		return nil, err
	}
	pass := rules.NewPass(finder, surveyed, a.kubes, versions.promised)
	if len(a.given.Sources.Keys()) > 0 {
		pass.Loosened = sync.OnceValue(func() *rules.Pass { return a.loosened(ctx, input) })
	}
	a.show(preview, input, pass)
	report := a.check(input, pass)
	if report.Findings, err = a.whateverIsGiven(ctx, input, report.Findings); err != nil {
		return nil, err
	}
	finder.Space.Poll = nil
	return &Analysis{report, finder, pass.Objects()}, nil
}

// check applies the rules, and keeps the findings that are asked for.
func (a *Analyzer) check(input *parser.Input, pass *rules.Pass) Report {
	var report Report
	for _, f := range suppress(rules.Check(pass), commentedFiles(input, pass.Program.Release, a.given.Sources), pass.Facts.Degraded) {
		if finding := a.export(input, pass.Finder.Subject, f); isWanted(input, finding) || a.isGivenIn(finding.Location.File) {
			report.Findings = append(report.Findings, finding)
		}
	}
	report.Charts = []Chart{summarise(input.Path, pass.Finder, pass.Objects())}
	return Merge(report)
}

// loosened evaluates an input that has been evaluated before, with the given values as mere defaults.
func (a *Analyzer) loosened(ctx context.Context, input *parser.Input) *rules.Pass {
	loose := *a
	loose.given.Loose, loose.given.Exact = true, false
	finder, surveyed, versions, _ := loose.evaluate(ctx, input, func(subject *run.Subject) error {
		subject.WatchesValue = func(slot *value.Slot) bool {
			_, isGiven := chart.At(a.given.Values, slot.UserPath()...)
			return isGiven
		}
		return nil
	})
	return rules.NewPass(finder, surveyed, a.kubes, versions.promised)
}

// evaluate runs an input on all values and versions. prepare, if set, may change the subject first.
func (a *Analyzer) evaluate(ctx context.Context, input *parser.Input, prepare func(*run.Subject) error) (*witness.Finder, *survey.Survey, versionGuards, error) {
	subject, err := run.NewSubject(input, a.given)
	if err == nil && prepare != nil {
		err = prepare(subject)
	}
	if err != nil {
		return nil, nil, versionGuards{}, err
	}
	if !subject.Program.TakesData() {
		rules.Prepare(subject.Program.Release.Root)
	}
	helms := a.helms
	if input.Plain() != nil {
		helms = []kube.Helm{kube.NewestHelm} // which stands for the newest Go
	}
	surveyed := survey.Of(subject.Program, helms[0])
	subject.Space = value.NewSpace(value.Reasonable, budget.NewMeter(), kube.Versions(surveyed.Constraints, a.kubes), helms)
	subject.Space.Poll = func() {
		if err := ctx.Err(); err != nil {
			panic(cancellation{err})
		}
	}
	versions, err := a.versionsOf(subject)
	if err != nil {
		return nil, nil, versions, err
	}
	finder := witness.NewFinder(subject, subject.Run(versions.supported), versions.searched, versions.supported)
	return finder, surveyed, versions, nil
}

type cancellation struct{ err error }

// recoverInto turns a panic into an error, so that one input does not take the others with it.
func recoverInto(err *error, path string) {
	switch r := recover().(type) {
	case nil:
	case cancellation:
		*err = r.err
	default:
		*err = fmt.Errorf("%s: internal error in chartvet: %v\n%s", path, r, debug.Stack())
	}
}

// versionGuards say which Kubernetes versions count, and for what.
type versionGuards struct {
	admitted  bdd.Guard // by Chart.yaml
	supported bdd.Guard // for proofs
	searched  bdd.Guard // for witnesses
	promised  bdd.Guard // for APIs that do not exist yet
}

func (a *Analyzer) versionsOf(subject *run.Subject) (versionGuards, error) {
	s := subject.Space
	admits := func(kube.Version) bool { return true }
	if release := subject.Program.Release; release != nil && release.Root.KubeVersion != "" {
		c := release.Root
		constraint, err := semver.NewConstraint(c.KubeVersion)
		if err != nil {
			return versionGuards{}, fmt.Errorf("%s:%d: kubeVersion %q is not a version range, so Helm refuses every cluster",
				c.Manifest.Path, c.KubeVersionAt.Line(), c.KubeVersion)
		}
		admits = func(k kube.Version) bool { return constraint.Check(k.Semver()) }
	}
	admitted := s.WhereKube(admits)
	g := versionGuards{admitted: admitted, supported: s.And(admitted, s.WhereKube(a.kubes.Supports)), searched: s.And(admitted, s.WhereKube(a.kubes.Searched))}
	if a.kubes.HasLowerBound() || !admits(kube.Version{Major: 1}) {
		g.promised = bdd.True
	}
	return g, nil
}

func summarise(path string, finder *witness.Finder, index objects.Index) Chart {
	c := Chart{Path: path, Degraded: []string{}, GivenUp: map[string]int{}}
	c.Documents, c.DocumentsRead = index.Documents()
	for task, n := range finder.Space.Abandoned {
		c.Unconfirmed, c.GivenUp[string(task)] = c.Unconfirmed+n, n
	}
	for _, b := range finder.Facts.Branches {
		if c.Conditions++; b.Undecided {
			c.Undecided++
			c.Blindspots = append(c.Blindspots, blindspotOf(b))
		}
	}
	for _, entry := range finder.Facts.Degraded {
		c.Degraded = append(c.Degraded, entry.File.Path)
	}
	slices.Sort(c.Degraded)
	c.Degraded = slices.Compact(c.Degraded)
	return c
}

func blindspotOf(b *eval.Branch) Blindspot {
	spot := Blindspot{Reason: b.Blindspot}
	if b.In.File.Path != "" {
		spot.Location = locate(b.Site().Action())
	}
	return spot
}
