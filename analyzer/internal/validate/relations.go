package validate

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartvet/chartvet/analyzer/internal/objects"
)

// A choice is some fields of which a struct may have only one.
type choice struct {
	fields   string
	isNeeded bool
}

var choices = map[string][]choice{
	"EnvVar":                  {{"value valueFrom", false}},
	"EnvVarSource":            {{"fieldRef resourceFieldRef configMapKeyRef secretKeyRef fileKeyRef", true}},
	"EnvFromSource":           {{"configMapRef secretRef", true}},
	"Probe":                   {{"exec httpGet tcpSocket grpc", true}},
	"LifecycleHandler":        {{"exec httpGet tcpSocket sleep", true}},
	"VolumeMount":             {{"subPath subPathExpr", false}},
	"VolumeProjection":        {{"secret configMap downwardAPI serviceAccountToken", false}},
	"Volume":                  {{"emptyDir hostPath secret configMap persistentVolumeClaim projected downwardAPI nfs csi ephemeral", false}},
	"PodDisruptionBudgetSpec": {{"minAvailable maxUnavailable", false}},
	"ServiceBackendPort":      {{"name number", true}},
	"WebhookClientConfig":     {{"url service", true}},
	"NetworkPolicyPeer":       {{"ipBlock podSelector", false}, {"ipBlock namespaceSelector", false}},
}

// A dependence is a field that another one's value rules out, or asks for.
type dependence struct {
	field, on string
	// values are those of the other that do so. "-" stands for none.
	values   string
	isNeeded bool
}

var dependences = map[string][]dependence{
	"DeploymentStrategy":        {{"rollingUpdate", "type", "Recreate", false}},
	"StatefulSetUpdateStrategy": {{"rollingUpdate", "type", "OnDelete", false}},
	"Toleration":                {{"value", "operator", "Exists", false}, {"key", "operator", "Equal -", true}},
	"PodSpec":                   {{"dnsConfig", "dnsPolicy", "None", true}},
	"SeccompProfile":            {{"localhostProfile", "type", "Localhost", true}},
	"LabelSelectorRequirement":  {{"values", "operator", "In NotIn", true}},
	"NodeSelectorRequirement":   {{"values", "operator", "In NotIn Gt Lt", true}},
	"MetricSpec": {
		{"resource", "type", "Resource", true}, {"pods", "type", "Pods", true}, {"object", "type", "Object", true}, {"external", "type", "External", true},
	},
	"ServiceSpec": {
		{"externalName", "type", "ExternalName", true},
		{"loadBalancerClass", "type", "ClusterIP NodePort ExternalName -", false},
		{"allocateLoadBalancerNodePorts", "type", "ClusterIP NodePort ExternalName -", false},
	},
}

func (c *checker) checkRelations(f *objects.Field, typeName string) {
	for _, one := range choices[typeName] {
		c.checkChoice(f, strings.Fields(one.fields), one.isNeeded)
	}
	for _, d := range dependences[typeName] {
		c.checkDependence(f, d)
	}
	switch typeName {
	case "PodSpec":
		c.checkPod(f)
	case "SecurityContext":
		c.checkPrivileges(f)
	case "ResourceRequirements":
		c.checkResources(f)
	case "DeploymentSpec", "StatefulSetSpec", "DaemonSetSpec", "ReplicaSetSpec":
		c.checkController(f)
	case "JobSpec":
		c.checkJob(f)
	case "HorizontalPodAutoscalerSpec":
		c.checkOrder(f.Get("minReplicas"), f.Get("maxReplicas"))
	case "PersistentVolumeClaimSpec":
		c.checkClaim(f)
	case "Secret":
		c.checkSecret(f)
	case "ServiceSpec":
		c.checkService(f)
	case "IngressSpec":
		c.checkIngress(f)
	case "NetworkPolicyPeer":
		c.refuse(c.And(f.Set(), f.Empty()), f, "needs one of podSelector, namespaceSelector, ipBlock")
	case "IngressBackend":
		c.checkBackend(f)
	case "HTTPIngressPath":
		c.checkPath(f)
	case "RoleBinding", "ClusterRoleBinding":
		c.checkBinding(f)
	case "PolicyRule":
		c.checkPolicyRule(f)
	}
}

func (c *checker) checkChoice(f *objects.Field, names []string, isNeeded bool) {
	var given []*objects.Field
	for _, key := range f.Keys() {
		if slices.Contains(names, key) {
			given = append(given, f.Get(key))
		}
	}
	none := c.And(f.Set(), f.Unseen().Not())
	for i, field := range given {
		none = c.And(none, c.Or(field.Blank(), f.Get("number").Is("0")))
		for _, first := range given[:i] {
			fault := c.forbid(c.And(first.Given(), f.Get("number").Is("0").Not()), field, "is given together with %s, but only one of them may be", first.Key)
			fault.Other, fault.OtherIs, fault.Help = first, "the other one", "make their conditions exclude each other"
		}
	}
	if isNeeded {
		c.refuse(none, f, "needs one of %s", strings.Join(names, ", "))
	}
}

func (c *checker) checkDependence(f *objects.Field, d dependence) {
	field, on := f.Get(d.field), f.Get(d.on)
	for text := range strings.FieldsSeq(d.values) {
		g, state := on.Is(text), fmt.Sprintf("%s is %s", d.on, text)
		if text == "-" {
			g, state = on.Blank(), d.on+" is not given"
		}
		if d.isNeeded {
			c.require(g, field, ", although "+state)
			continue
		}
		fault := c.forbid(g, field, "is given, although %s", state)
		fault.Other, fault.OtherIs = on, "this rules it out"
	}
}

// checkOrder finds an amount that is above its bound.
func (c *checker) checkOrder(low, high *objects.Field) {
	for _, a := range low.Words() {
		for _, b := range high.Words() {
			x, errX := resource.ParseQuantity(a.Value)
			y, errY := resource.ParseQuantity(b.Value)
			if errX == nil && errY == nil && x.Cmp(y) > 0 {
				fault := c.refuse(c.And(a.Guard, b.Guard), low, "is %s, above the %s of %s", a.Value, b.Value, high.Path())
				fault.Other, fault.OtherIs = high, "the bound"
			}
		}
	}
}
