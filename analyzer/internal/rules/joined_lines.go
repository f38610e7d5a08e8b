package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "joined-lines",
	Summary:  "A trim marker joins two lines of a script or a file, or pulls a line into a comment.",
	Severity: "warning",
	Text: "`{{- … -}}`" + ` takes the line breaks on both of its sides. In a block scalar the output still parses, and behind a comment the line is lost.
Lines that are joined at a separator, or that the template indents differently, are taken to be joined on purpose.`,
	Example: Example{
		Values:   "migrate: false\n",
		Template: "script: |\n  cd /srv\n  {{- if .Values.migrate -}}\n  ./migrate\n  {{- end }}\n",
		Mended:   "script: |\n  cd /srv\n  {{- if .Values.migrate }}\n  ./migrate\n  {{- end }}\n",
	},
	isLate: true,
	check:  checkJoints,
})

func checkJoints(p *Pass) (findings []Finding) {
	for _, file := range p.Objects() {
		for _, j := range file.Tree.Joints {
			at := trimmingAction(j.At.Site)
			if at.File == nil || !isAccident(j) || isPieceOfLine(j, file.Tree.Joints) || !p.isEditable(at.File) || slices.ContainsFunc(findings, func(f Finding) bool { return f.At == at }) {
				continue
			}
			w := p.findDespiteFailures(witness.Goal{Guard: j.Guard, Output: file.Entry, Shown: func(r *run.Replay) (int, bool) {
				text := r.Output(file.Entry)
				return 0, text != nil && strings.Contains(manifest.Finished(text, ""), j.Before+j.After) && !manifest.IsBroken(text)
			}})
			if w == nil {
				continue
			}
			f := Finding{Severity: Warning, At: at, Witness: w, Emitter: file.Entry, Help: "remove the - from -}}"}
			if f.Message = fmt.Sprintf("this joins %q to the line before it", shortened(j.After)); j.InComment {
				f.Message = fmt.Sprintf("this pulls %q into the comment before it", shortened(j.After))
			}
			f.Relate(j.From.Span(), "the line before it")
			f.propose("Keep the line break", replaceRange(at.File, at.End-len("-}}"), at.End, "}}"))
			findings = append(findings, f)
		}
	}
	return findings
}

// trimmingAction returns the action that takes the white space before a text, or nowhere.
func trimmingAction(text source.Site) (at source.Span) {
	for _, action := range text.File.Actions() {
		if action.End <= int(text.Node.Position()) && strings.HasSuffix(action.Text(), "-}}") {
			at = action
		}
	}
	return at
}

var (
	endsStatement   = regexp.MustCompile(`(^|[\w;"')\]}])$`)
	startsStatement = regexp.MustCompile(`^(\w|\./|- )`)
)

// isPieceOfLine reports whether the next text is joined to that of a joint on purpose, so that the template builds one line from several.
func isPieceOfLine(j yamltree.Joint, all []yamltree.Joint) bool {
	return !j.InComment && slices.ContainsFunc(all, func(next yamltree.Joint) bool { return next.From == j.At && !isAccident(next) })
}

func isAccident(j yamltree.Joint) bool {
	if j.InComment { // an apiVersion has a rule of its own
		return !strings.HasPrefix(j.After, "#") && !strings.HasPrefix(j.After, "apiVersion")
	}
	marginOf := func(at source.Span) int {
		return at.File.Line(at.Line()).Trimmed().Start - at.File.Line(at.Line()).Start
	}
	isLiteralLine := func(at source.Span) bool { return !strings.HasPrefix(at.File.Line(at.Line()).Trimmed().Text(), "{{") }
	before, after := j.From.Span(), j.At.Span()
	// A statement that ends in a semicolon needs no line break.
	return endsStatement.MatchString(j.Before) && !strings.HasSuffix(j.Before, ";") && startsStatement.MatchString(j.After) &&
		before.Line() < after.Line() && isLiteralLine(before) && marginOf(before) == marginOf(after)
}
