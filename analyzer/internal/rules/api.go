package rules

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

// An emission is a document together with the file that emits it.
type emission struct {
	objects.Object
	entry *eval.Definition
}

// An apiUse is one apiVersion and kind that one line gives, in whichever files.
type apiUse struct {
	kube.Type
	at        source.Span
	emissions []emission
	// rivals are the documents of the same files and kind that have another apiVersion.
	rivals []emission
}

// An apiProblem is a confirmed finding about a use. Rules pick theirs by the verdict.
type apiProblem struct {
	Finding
	verdict apiVerdict
	skipped bool        // see manifest.Emits
	helper  source.Span // what prints the apiVersion, if that is not its own line
	// cause is set if only a misread version leads to it, which is then what gets reported.
	cause *eval.Observation
}

type apiVerdict uint8

const (
	unknownAPI apiVerdict = iota
	unavailableAPI
	deprecatedAPI
)

func (p *Pass) apiUses() (uses []*apiUse) {
	type key struct {
		kube.Type
		at source.Span
	}
	byKey := map[key]*apiUse{}
	for _, output := range p.Objects() {
		documents := slices.DeleteFunc(slices.Clone(output.Objects), func(d objects.Object) bool { return d.Supplied })
		forms := p.formsByKind(documents, output.Entry)
		for _, d := range documents {
			use := byKey[key{d.Type, d.At}]
			if use == nil {
				use = &apiUse{Type: d.Type, at: d.At}
				byKey[key{d.Type, d.At}], uses = use, append(uses, use)
			}
			if len(use.emissions) == 0 || use.emissions[len(use.emissions)-1].entry != output.Entry {
				for _, other := range forms[d.Kind] {
					if other.APIVersion != d.APIVersion {
						use.rivals = append(use.rivals, other)
					}
				}
			}
			use.emissions = append(use.emissions, emission{d, output.Entry})
		}
	}
	return uses
}

// formsByKind joins the documents of one file that have the same type.
func (p *Pass) formsByKind(documents []objects.Object, entry *eval.Definition) map[string][]emission {
	byKind := map[string][]emission{}
	for _, d := range documents {
		forms := byKind[d.Kind]
		if i := slices.IndexFunc(forms, func(e emission) bool { return e.Type == d.Type }); i >= 0 {
			forms[i].Guard = p.Either(forms[i].Guard, d.Guard)
		} else if len(forms) < budget.APIVersions {
			byKind[d.Kind] = append(forms, emission{d, entry})
		}
	}
	return byKind
}

// findAPIProblems gives each use at most one finding: the gravest.
func (p *Pass) findAPIProblems() (problems []*apiProblem) {
	for _, use := range p.apiUses() {
		var problem *apiProblem
		if api, known := p.Finder.Given.CustomAPIs.Lookup(use.APIVersion, use.Kind); !known {
			problem = p.judgeUnknown(use)
		} else if problem = p.judgeUnavailable(use, api); problem == nil {
			problem = p.judgeDeprecated(use, api)
		}
		if problem != nil && problem.skipped {
			problem.Severity, problem.NoCommand, problem.Help = Note, true, "move it to crds/, with an apiVersion that is served"
			problem.Message += "; Helm 3 and later skip this document, as it is a crd-install hook"
		}
		if problem != nil {
			problems = append(problems, problem)
		}
	}
	return problems
}

// apiFindings gives one finding to all the documents of a kind that get their apiVersion from one place in a helper.
func (p *Pass) apiFindings(verdict apiVerdict) (findings []Finding) {
	var reported []*apiProblem
	for _, problem := range p.apiProblems() {
		if problem.verdict != verdict || problem.cause != nil {
			continue
		}
		i := slices.IndexFunc(reported, func(other *apiProblem) bool {
			return problem.helper != source.Span{} && other.helper == problem.helper && other.Message == problem.Message && other.Severity == problem.Severity
		})
		if i < 0 {
			findings, reported = append(findings, problem.Finding), append(reported, problem)
			continue
		}
		findings[i].Relate(problem.At, "the same happens here")
	}
	return findings
}

// anywhere returns where some file emits the use.
func (p *Pass) anywhere(emissions []emission) bdd.Guard {
	g := bdd.False
	for _, e := range emissions {
		g = p.Either(g, e.Guard)
	}
	return g
}

// choosersOfAPI returns the inputs of a guard that name an apiVersion. Whoever changes one names one that their cluster serves.
func (p *Pass) choosersOfAPI(g bdd.Guard) (slots []*value.Slot) {
	p.Support(g, map[bdd.Guard]bool{}, func(v bdd.Var) {
		if atom := p.AtomOf(v); atom != nil && atom.Asks == value.IsEqual {
			if name, _ := atom.About.(string); anyAPIVersion.MatchString(name) {
				slots = append(slots, p.Operands(atom.Subject)...)
			}
		}
	})
	return slots
}

// confirmUse returns a problem, without its words, if a witness shows the use where bad holds.
func (p *Pass) confirmUse(use *apiUse, bad bdd.Guard, verdict apiVerdict) *apiProblem {
	var entries []*eval.Definition
	guards := map[*eval.Definition]bdd.Guard{}
	for _, e := range use.emissions {
		if g := p.And(p.And(e.Guard, bad), p.Finder.Searched); g != bdd.False {
			if guards[e.entry] == bdd.False {
				entries = append(entries, e.entry)
			}
			guards[e.entry] = p.Either(guards[e.entry], g)
		}
	}
	for _, entry := range entries {
		skipped := false
		w := p.findDespiteFailures(witness.Goal{Guard: guards[entry], Keep: p.choosersOfAPI(guards[entry]), Output: entry, Shown: func(r *run.Replay) (_ int, emits bool) {
			if text := r.Output(entry); slices.ContainsFunc(objects.Emitted(r.Space, entry, text), func(o objects.Object) bool { return o.Type == use.Type }) {
				emits, skipped = manifest.Emits(text, use.Type)
			}
			return 0, emits
		}})
		if w == nil {
			continue
		}
		problem := &apiProblem{verdict: verdict, skipped: skipped, Finding: Finding{
			Severity: Error, At: use.at, API: &use.Type, Witness: w, Emitter: entry, Versions: p.versionsOf(p.And(p.anywhere(use.emissions), bad)),
		}}
		for _, e := range use.emissions {
			if shown, _ := w.Assignment.Holds(e.Guard); shown && e.entry == entry {
				problem.cause = p.misreadBehind(w, entry, e.Outer)
				if from := e.From.Span(); !use.at.Contains(from) && !from.Contains(use.at) && !e.NoKey {
					problem.helper = from
					problem.Relate(from.Trimmed(), "the apiVersion comes from here")
				}
			}
			if guards[e.entry] != bdd.False && e.entry.File != use.at.File {
				problem.Relate(e.Outer.Span(), "emitted by this file")
			}
		}
		return problem
	}
	return nil
}
