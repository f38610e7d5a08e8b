package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/internal/source"
)

// describeSlip gives the remedy for a branch that its author meant to run, and reports whether it has found what keeps it from that.
func (p *Pass) describeSlip(f *Finding, d deadArm, apiVersion string) (found bool) {
	tests := []eval.ArmID{{Node: d.Node, Else: d.isElse}}
	if outer := d.RuledOutBy; outer != nil {
		tests = append(tests, eval.ArmID{Node: outer.Branch.Node, Else: outer.Else})
	}
	for _, test := range tests {
		source.Inspect(test.Node.Pipe, func(node parse.Node) {
			at := source.Site{File: d.In.File, Node: node}
			found = found || p.describeForgottenValues(f, d, at) || test.Else && p.describeGroupTest(f, at, apiVersion) || describeMinorAsVersion(f, at)
		})
	}
	return found
}

// describeForgottenValues matches {{ with .tolerations }} where the dot is the root, and {{ if .values.x }}.
func (p *Pass) describeForgottenValues(f *Finding, d deadArm, at source.Site) bool {
	names, prefix := namesOf(at.Node), ""
	if len(names) > 1 && names[0] == "$" {
		names, prefix = names[1:], "$"
	} else if at.Node.Type() != parse.NodeField || !d.Constant {
		return false
	}
	if p.root() == nil || slices.Contains(funcs.RootFields, names[0]) || p.Facts.RootWrites.Keys[names[0]] {
		return false
	}
	meant := slices.Concat([]string{"Values"}, names)
	if _, declared := p.root().Defaults[names[0]]; !declared && nearest(names[0], funcs.RootFields) != "" {
		meant = slices.Concat([]string{nearest(names[0], funcs.RootFields)}, names[1:])
	}
	text := prefix + "." + strings.Join(meant, ".")
	f.Help = fmt.Sprintf("the root has no %s; did you mean %s?", names[0], text)
	f.proposeUnsafe("Read "+text, Edit{at.Span(), text})
	return true
}

// describeGroupTest matches Has "networking.k8s.io/v1" before an Ingress. The group had that version long before the kind did.
func (p *Pass) describeGroupTest(f *Finding, at source.Site, apiVersion string) bool {
	command, ok := at.Node.(*parse.CommandNode)
	if !ok || len(command.Args) != 2 || !strings.HasSuffix(command.Args[0].String(), ".APIVersions.Has") {
		return false
	}
	name, ok := command.Args[1].(*parse.StringNode)
	if !ok || kube.Named(name.Text) == nil {
		return false
	}
	apis := kube.Named(name.Text)
	first := slices.MinFunc(apis, func(a, b kube.API) int { return a.First - b.First }).First
	late := slices.DeleteFunc(slices.Clone(apis), func(api kube.API) bool {
		return !p.Overlap(p.Finder.InUse(), p.WhereKube(func(k kube.Version) bool { return first <= k.Release() && k.Release() < api.First }))
	})
	i := slices.IndexFunc(late, func(api kube.API) bool { return slices.Contains(strings.Fields(at.File.Text), api.Kind) })
	if i < 0 { // a helper names no kind
		i = slices.IndexFunc(late, func(api kube.API) bool {
			_, isFallback := kube.Lookup(apiVersion, api.Kind)
			return isFallback
		})
	}
	if i < 0 {
		return false
	}
	meant := strconv.Quote(name.Text + "/" + late[i].Kind)
	f.Help = fmt.Sprintf("ask for %s: clusters have had %s since 1.%d, but %s in it only since 1.%d", meant, name.Text, first, late[i].Kind, late[i].First)
	f.proposeUnsafe("Ask for "+meant, Edit{source.Site{File: at.File, Node: name}.Span(), meant})
	return true
}

const helpForBareMinor = `give semverCompare .Capabilities.KubeVersion.Version: it reads a Minor of "30" as version 30.0.0, and fails on "30+"`

func describeMinorAsVersion(f *Finding, at source.Site) bool {
	is := comparesBareMinor(at.Node)
	if is {
		f.Help = helpForBareMinor
	}
	return is
}

func comparesBareMinor(node parse.Node) bool {
	command, ok := node.(*parse.CommandNode)
	return ok && command.Args[0].String() == "semverCompare" && strings.HasSuffix(command.String(), ".KubeVersion.Minor")
}
