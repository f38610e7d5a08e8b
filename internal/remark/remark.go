// Package remark words the witness and the help of a finding, for reports and editors alike.
package remark

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
)

// A Remark is one labelled line of what follows a finding's message. Its text is not escaped.
type Remark struct{ Label, Text string }

// For returns the remarks on a finding.
func For(f analyzer.Finding) (all []Remark) {
	add := func(label, text string) {
		if text != "" {
			all = append(all, Remark{label, text})
		}
	}
	add("in", listed(f.Configurations))
	if w := f.Witness; w != nil {
		add("when", circumstances(f))
		if w.OldCommand == "" {
			add("show", w.Command)
		} else {
			add("old", w.OldCommand)
			add("new", w.Command)
		}
		if w.NeedsCluster {
			add("note", "only a real cluster ("+w.KubeVersion+") shows this; 'helm template' cannot imitate it")
		}
		if w.HelmVersion != "" && w.Command != "" {
			add("note", "the command needs Helm "+w.HelmVersion+"; the newest does not show this")
		}
		if w.Masked {
			add("note", "Helm first stops at "+cmp.Or(strings.Join(w.MaskedBy, ", and then at "), "something else"))
		}
	}
	add("help", f.Help)
	return all
}

// maxListed is how many configurations are named. The JSON report has all.
const maxListed = 5

func listed(names []string) string {
	if more := len(names) - maxListed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], "; "), more)
	}
	return strings.Join(names, "; ")
}

func circumstances(f analyzer.Finding) string {
	var parts []string
	if f.Versions != "" {
		parts = append(parts, "on "+f.Versions)
	}
	if f.Witness.HelmVersion != "" {
		parts = append(parts, "in Helm "+f.Witness.HelmVersion)
	}
	switch {
	case f.Witness.Settings != nil:
		parts = append(parts, "with "+strings.Join(f.Witness.Settings, " and "))
	case f.Witness.Command != "":
		parts = append(parts, "with no value changed")
	}
	return strings.Join(parts, ", ")
}
