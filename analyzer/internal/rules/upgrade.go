package rules

// The findings of these rules come from package upgrade, as they need two versions of a chart.
var (
	RemovedResource = register(&Rule{
		Name:     "removed-resource",
		Summary:  "An upgrade deletes or renames an object. Only chartvet diff reports it.",
		Severity: "error for what holds data; else note",
		Text: `Helm deletes what the old version emitted and the new one does not, unless that is a hook or has ` + "`helm.sh/resource-policy: keep`" + `.
Data is held by claims and volumes, StatefulSets, CustomResourceDefinitions, Namespaces, and Secrets whose content the chart makes up.
Such an object is lost too if it becomes a hook. The finding stands on the new name, or else on the old one.`,
		Example: Example{
			Before:   exampleClaim + "data\n",
			Template: exampleClaim + "storage\n",
			Mended:   exampleClaim + "data\n",
		},
	})
	DroppedValue = register(&Rule{
		Name:     "dropped-value",
		Summary:  "The old version reads this key, and the new one does not. Only chartvet diff reports it.",
		Severity: "error if the user sets it; else warning",
		Text: `Whoever has set it loses the setting without a word. The finding names the key that seems to take its place.
The keys that are checked are those of the old values.yaml, and those that the user gives. With ` + "`--exact`" + `, only the latter.`,
		Example: Example{
			Values:   "size: 1Gi\n",
			Before:   "size: {{ .Values.size }}\n",
			Template: "size: 1Gi\n",
			Mended:   "size: {{ .Values.size | quote }}\n",
		},
	})
	NarrowedSupport = register(&Rule{
		Name:     "narrowed-support",
		Summary:  "Inputs or versions that worked now fail or are refused. Only chartvet diff reports it.",
		Severity: "warning",
		Text: `The cause is a new failure, a new ` + "`fail` or `required`" + `, a narrower ` + "`kubeVersion`" + `, or an apiVersion that some of the clusters do not serve.
So is a key that was a map, a list or a scalar and is now another of these, if a value in its old form fails.

The new schema is tried on the given values, on those of the old defaults and of the old chart's ` + "`ci/`" + ` files, and on the words that a template
tests for or the old schema lists. It may refuse more, so the summary counts a changed schema as a suspicion.`,
		Example: Example{
			Values:   "host: \"\"\n",
			Before:   "host: {{ .Values.host }}\n",
			Template: "host: {{ required \"give a host\" .Values.host }}\n",
			Mended:   "host: {{ .Values.host | default \"localhost\" }}\n",
		},
	})
)

const exampleClaim = `apiVersion: v1
kind: PersistentVolumeClaim
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
metadata:
  name: `

// Complete names a finding from outside this package, and says what Helm stops at before it shows that.
func (p *Pass) Complete(rule *Rule, f Finding) Finding {
	emitter := f.Emitter
	f.Rule, f.Emitter = rule.Name, nil
	f.MaskedBy, f.Emitter = p.stopsBefore(f), emitter
	return f
}
