package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func (o object) isHook() bool {
	return o.annotation("helm.sh/hook") != nil || o.annotation("argocd.argoproj.io/hook") != nil
}

func (o object) api() *kube.Type {
	return &kube.Type{APIVersion: value.Print(o.fields["apiVersion"]), Kind: o.kind()}
}

var holdersOfData = strings.Fields("PersistentVolumeClaim PersistentVolume StatefulSet CustomResourceDefinition Namespace")

// holdsData is also true of a Secret whose content chance has given.
func (o object) holdsData() bool {
	return slices.Contains(holdersOfData, o.kind()) || o.kind() == "Secret" && strings.Contains(fmt.Sprint(o.fields["data"], o.fields["stringData"]), unknownText)
}

// reportRemoved takes an object that only the old version emits, and those of its resource that only the new one does.
func (c *comparison) reportRemoved(pr *probe, p pair, gone object, arrivals []object) {
	if gone.isHook() || gone.annotation("helm.sh/resource-policy") == "keep" || strings.Contains(gone.name(), unknownText) {
		return
	}
	name := []string{"metadata", "name"}
	was := c.old.PlaceOf(fieldOf(p.old, name, pr), pr.Assignment)
	f := rules.Finding{
		Severity: rules.Note, At: was, API: gone.api(), Witness: pr.Witness,
		Message: fmt.Sprintf("the upgrade deletes the %s %s", gone.kind(), gone.name()),
	}
	if p.new != nil {
		f.At = c.new.PlaceOf(fieldOf(p.new, name, pr), pr.Assignment)
		f.Relate(was, "in the old version")
	}
	switch {
	case arrivals == nil:
	case arrivals[0].name() != gone.name():
		f.Message += ", and makes a new one named " + arrivals[0].name()
	case arrivals[0].isTwinOf(gone, c.new.Finder.Given.Namespace):
		f.Message += ", as it becomes a hook"
	default:
		f.Message += ", and makes a new one in another namespace"
	}
	if gone.holdsData() {
		f.Severity, f.Message = rules.Error, f.Message+"; its data does not carry over"
		f.Help = "keep its name and its condition, or tell users how to move the data"
	}
	c.report(rules.RemovedResource, f)
}

// isAskedFor reports whether an update is refused only because the input uses a setting that the new version brings.
func (c *comparison) isAskedFor(pr *probe, before, after object) bool {
	in, hadNewKeys := c.beforeUpgrade(pr.Replay.Input)
	if !hadNewKeys {
		return false
	}
	current := c.new.works(in)
	return current != nil && !slices.ContainsFunc(c.objectsOf(current, after.entry), func(o object) bool {
		return o.isTwinOf(before, c.new.Finder.Given.Namespace) && Refused(before.fields, o.fields) != nil
	})
}

// reportRefused takes the two versions of one object.
func (c *comparison) reportRefused(pr *probe, p pair, before, after object) {
	refused := slices.DeleteFunc(Refused(before.fields, after.fields), func(d Difference) bool { return strings.Contains(fmt.Sprint(d.Old, d.New), unknownText) })
	if len(refused) == 0 || before.isHook() || after.isHook() || p.new == nil || c.isAskedFor(pr, before, after) {
		return
	}
	// What is added has a line of its own in the new version.
	d := refused[max(0, slices.IndexFunc(refused, func(d Difference) bool { return d.New != nil }))]
	what := fmt.Sprintf("changes from %s to %s", Brief(d.Old), Brief(d.New))
	switch {
	case d.Old == nil:
		what = "is added"
	case d.New == nil:
		what = "is removed"
	case after.kind() == "Secret" && d.Path[0] == "data":
		what = "changes" // and its content is for no report
	}
	f := rules.Finding{
		Severity: rules.Error, At: c.new.PlaceOf(fieldOf(p.new, d.Path, pr), pr.Assignment), API: after.api(), Witness: pr.Witness, Emitter: after.entry,
		Message: fmt.Sprintf("%s of the %s %s %s, which the API server refuses, so the upgrade fails", d.Name(), after.kind(), after.name(), what),
		Help:    "leave it as it was, or tell users to delete the " + after.kind() + " before they upgrade",
	}
	if nameOf(before.entry) != nameOf(after.entry) {
		f.Emitter = nil
	}
	f.Relate(c.old.PlaceOf(fieldOf(p.old, d.Path, pr), pr.Assignment), "in the old version")
	if i := slices.IndexFunc(c.Findings, func(other rules.Finding) bool { return other.Rule == rules.ImmutableField.Name && other.At == f.At }); i >= 0 {
		c.Findings[i].Relate(p.new.At(), "the same happens here")
	}
	c.report(rules.ImmutableField, f)
}
