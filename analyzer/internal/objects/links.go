package objects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// A Reference is a field that names another object, and perhaps one that names a key or a port of that.
type Reference struct {
	Guard bdd.Guard
	Kind  string
	Name  *Field
	Parts []*Field
}

// A link is where one kind has references: the path of their holders, and in each the keys of the name and of the parts.
// Without a kind, the holder gives that.
type link struct{ kind, holder, name, parts string }

var (
	podLinks = []link{
		{"ServiceAccount", "", "serviceAccountName", ""},
		{"ConfigMap", "volumes[].configMap", "name", "items[].key"},
		{"ConfigMap", "volumes[].projected.sources[].configMap", "name", "items[].key"},
		{"Secret", "volumes[].secret", "secretName", "items[].key"},
		{"Secret", "volumes[].projected.sources[].secret", "name", "items[].key"},
		{"PersistentVolumeClaim", "volumes[].persistentVolumeClaim", "claimName", ""},
	}
	containerLinks = []link{
		{"ConfigMap", "envFrom[].configMapRef", "name", ""},
		{"ConfigMap", "env[].valueFrom.configMapKeyRef", "name", "key"},
		{"Secret", "envFrom[].secretRef", "name", ""},
		{"Secret", "env[].valueFrom.secretKeyRef", "name", "key"},
	}
	bindingLinks = []link{{"", "roleRef", "name", ""}, {"", "subjects[]", "name", ""}}
	webhookLinks = []link{{"Service", "webhooks[].clientConfig.service", "name", "port"}}
	routeLinks   = []link{{"Service", "spec.rules[].backendRefs[]", "name", "port"}}

	linksOfKinds = map[string][]link{
		"RoleBinding": bindingLinks, "ClusterRoleBinding": bindingLinks,
		"MutatingWebhookConfiguration": webhookLinks, "ValidatingWebhookConfiguration": webhookLinks,
		"HTTPRoute": routeLinks, "GRPCRoute": routeLinks,
		"HorizontalPodAutoscaler": {{"", "spec.scaleTargetRef", "name", ""}},
		"VerticalPodAutoscaler":   {{"", "spec.targetRef", "name", ""}},
		"Ingress": {
			{"Service", "spec.rules[].http.paths[].backend", "serviceName", "servicePort"},
			{"Service", "spec.backend", "serviceName", "servicePort"},
			{"Service", "spec.rules[].http.paths[].backend.service", "name", "port.name port.number"},
			{"Service", "spec.defaultBackend.service", "name", "port.name port.number"},
		},
	}
	namedKinds = append([]string{"Role", "ClusterRole", "ServiceAccount"}, Workloads...)
)

// References returns those that a document cannot do without.
func (r *Release) References(d *Document) []Reference {
	all := r.follow(d.Field, linksOfKinds[d.Kind])
	if pod := d.Pod(); pod != nil {
		spec := pod.Get("spec")
		all = append(all, r.follow(spec, podLinks)...)
		for _, container := range Containers(spec) {
			all = append(all, r.follow(container, containerLinks)...)
		}
	}
	return all
}

func (r *Release) follow(from *Field, links []link) (all []Reference) {
	for _, l := range links {
		for _, holder := range from.All(l.holder) {
			ref := Reference{Guard: r.Or(holder.Get("optional").MayBeTrue(), r.isForeign(holder.Get("namespace"))).Not(), Kind: l.kind, Name: holder.Get(l.name)}
			for path := range strings.FieldsSeq(l.parts) {
				ref.Parts = append(ref.Parts, holder.All(path)...)
			}
			for _, part := range ref.Parts { // AWS's controller then takes the name for that of an action
				ref.Guard = r.And(ref.Guard, part.Is("use-annotation").Not())
			}
			kind := holder.Get("kind")
			if l.kind != "" {
				ref.Guard = r.And(ref.Guard, kind.IsNot(l.kind).Not())
				all = append(all, ref)
				continue
			}
			for _, word := range kind.Words() {
				if slices.Contains(namedKinds, word.Value) {
					all = append(all, Reference{Guard: r.And(ref.Guard, word.Guard), Kind: word.Value, Name: ref.Name})
				}
			}
		}
	}
	return all
}

// isForeign returns where a field names a namespace that no object of the release is in.
func (r *Release) isForeign(namespace *Field) bdd.Guard {
	return namespace.Where(func(name string) bool {
		return name != "" && name != r.Namespace && !yamltree.IsSupplied(name) &&
			!slices.ContainsFunc(r.Documents, func(d *Document) bool { return d.Namespace().Is(name) != bdd.False })
	})
}

// Names returns those of the objects of a kind. A Certificate counts as the Secret that comes of it.
func (r *Release) Names(kind string) *Offer {
	if r.names[kind] == nil {
		var names []*Field
		unknown := bdd.False
		for _, d := range r.Documents {
			if d.Kind == kind {
				names, unknown = append(names, d.Name()), r.Or(unknown, d.Name().hidden)
			} else if kind == "Secret" && d.Kind == "Certificate" {
				names = append(names, d.Get("spec", "secretName"))
			}
		}
		r.names[kind] = r.offer(names, r.Or(unknown, r.Unseen()))
	}
	return r.names[kind]
}

// Part returns where a Secret or a ConfigMap may have a key, or a Service a port, and the field that gives or would give it.
func (r *Release) Part(d *Document, name string) (may bdd.Guard, at *Field) {
	if d.Kind == "Service" {
		ports := r.Offer([]*Field{d.Field}, "spec.ports[].name", "spec.ports[].port")
		return r.Or(ports.Lacks(name).Not(), d.Get("spec", "type").Is("ExternalName")), cmp.Or(ports.Field(name), d.Get("spec", "ports"))
	}
	isFilled := false
	for _, section := range []string{"data", "stringData", "binaryData"} {
		data := d.Get(section)
		if may, isFilled = r.Or(may, data.Lacks(name).Not()), isFilled || data.Keys() != nil; data.Get(name).forms != nil {
			at = data.Get(name)
		}
	}
	// One that the chart leaves empty is there for a controller to fill.
	return r.Or(may, r.Or(bdd.Of(!isFilled), d.Get("type").Is("kubernetes.io/service-account-token"))), cmp.Or(at, d.Name())
}

// NamespaceMentions returns the fields that name the namespace of other objects of the release.
func (d *Document) NamespaceMentions() []*Field {
	switch d.Kind {
	case "RoleBinding", "ClusterRoleBinding":
		return d.All("subjects[].namespace")
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return d.All("webhooks[].clientConfig.service.namespace")
	case "APIService":
		return d.All("spec.service.namespace")
	case "ServiceMonitor", "PodMonitor":
		return d.All("spec.namespaceSelector.matchNames[]")
	}
	var fields []*Field
	if pod := d.Pod(); pod != nil {
		for _, variable := range pod.All("spec.containers[].env[]") {
			if variable.Get("name").Where(func(name string) bool { return strings.HasSuffix(name, "_NAMESPACE") }) != bdd.False {
				fields = append(fields, variable.Get("value"))
			}
		}
	}
	return fields
}

// ProbedPorts returns the fields by which the probes of a container name a port.
func ProbedPorts(container *Field) (ports []*Field) {
	for _, probe := range []string{"startupProbe", "livenessProbe", "readinessProbe"} {
		ports = slices.Concat(ports, container.All(probe+".httpGet.port"), container.All(probe+".tcpSocket.port"))
	}
	return ports
}
