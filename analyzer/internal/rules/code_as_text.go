package rules

import (
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

var (
	// bareValue matches a path that is all of a value, or that has lost a brace.
	bareValue    = regexp.MustCompile(`(?m)^[^#\n]*?(?:(?:: |- |=)["']?(\$?\.Values\.[\w.]+)["']?$|[^{]\{-? ?(\$?\.(?:Values|Release)\.[\w.]+))`)
	bareVariable = regexp.MustCompile(`(?m)^[^#\n]*?(\$[a-z]\w*)\b`)
)

// codeAsText finds the paths and the variables that stand outside an action.
func (p *Pass) codeAsText() (findings []Finding) {
	for _, file := range p.Objects() {
		if file.Entry.IsCRD || !p.isOwn(file.Entry) {
			continue
		}
		for _, piece := range file.Text.Pieces {
			for _, at := range strayCodeIn(piece, file.Entry) {
				if slices.ContainsFunc(findings, func(f Finding) bool { return f.At == at }) {
					continue
				}
				w := p.findDespiteFailures(witness.Goal{Guard: p.And(file.Guard, piece.Guard), Output: file.Entry, Shown: func(r *run.Replay) (int, bool) {
					return 0, strings.Contains(manifest.PrintedBy(r.Output(file.Entry), piece.At), at.Text())
				}})
				if w != nil {
					findings = append(findings, Finding{
						Severity: Warning, At: at, Witness: w, Emitter: file.Entry,
						Message: at.Text() + " stands outside an action, so it is printed as it is", Help: "write {{ " + at.Text() + " }}",
					})
				}
			}
		}
	}
	return findings
}

func strayCodeIn(piece value.Piece, in *eval.Definition) (all []source.Span) {
	text, _ := piece.Value.(string)
	if piece.At.Node.Type() != parse.NodeText {
		return nil
	}
	start, loops := piece.At.Span().Start, strings.Contains(text, "$") && strings.Contains(in.File.Text[:piece.At.Span().Start], "range $")
	for line := range strings.Lines(text) {
		// The patterns are slow, and scripts are long.
		if strings.Contains(line, ".Values.") || strings.Contains(line, ".Release.") {
			if m := bareValue.FindStringSubmatchIndex(line); m != nil {
				all = append(all, source.Span{File: in.File, Start: start + max(m[2], m[4]), End: start + max(m[3], m[5])})
			}
		} else if loops && strings.Contains(line, "$") {
			if m := bareVariable.FindStringSubmatchIndex(line); m != nil && isIdleLoopVariable(line[m[2]:m[3]], piece.At.Node, in) {
				return append(all, source.Span{File: in.File, Start: start + m[2], End: start + m[3]})
			}
		}
		start += len(line)
	}
	return all
}

// isIdleLoopVariable reports whether a loop around a node declares a name for its item, and no action uses that. Scripts have variables too.
func isIdleLoopVariable(name string, node parse.Node, in *eval.Definition) (is bool) {
	source.Inspect(in.Body, func(outer parse.Node) {
		loop, ok := outer.(*parse.RangeNode)
		if !ok || len(loop.Pipe.Decl) == 0 || loop.Pipe.Decl[len(loop.Pipe.Decl)-1].Ident[0] != name {
			return
		}
		holds, uses := false, false
		source.Inspect(loop.List, func(inner parse.Node) {
			holds, uses = holds || inner == node, uses || inner.Type() == parse.NodeVariable && namesOf(inner)[0] == name
		})
		is = is || holds && !uses
	})
	return is
}
