package validate

import (
	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

func (c *checker) checkPod(spec *objects.Field) {
	root := []*objects.Field{spec.Doc.Field}
	offered := c.Offer(root, spec.Path()+".volumes[].name", "spec.volumeClaimTemplates[].metadata.name")
	for _, container := range objects.Containers(spec) {
		for _, mount := range append(container.All("volumeMounts[].name"), container.All("volumeDevices[].name")...) {
			for _, name := range mount.Words() {
				if yamltree.IsSupplied(name.Value) && !offered.Has(name.Value) || name.Value == "" { // whoever adds a mount adds its volume
					continue
				}
				fault := c.refuse(c.And(name.Guard, offered.Lacks(name.Value)), mount, "is %q, but the pod has no volume of that name", name.Value)
				fault.About, fault.Other, fault.OtherIs = name.Value, offered.Field(name.Value), "the volume, which is not there"
				if fault.Help, fault.Cause = "add the volume, or correct the name", spec.Doc.Cause(name.Value); fault.Other != nil {
					fault.Help = "give the mount and the volume the same condition"
				}
			}
		}
		c.checkHostPorts(spec, container)
	}
	if init := spec.All("initContainers[]"); init != nil {
		for _, container := range init {
			for _, key := range []string{"livenessProbe", "readinessProbe", "startupProbe", "lifecycle"} {
				c.forbid(container.Get("restartPolicy").Unset(), container.Get(key), "is given, but an init container may have none")
			}
		}
		c.checkUnique(objects.Containers(spec), []schema.ListKey{{Name: "name"}}, false)
	}
}

func (c *checker) checkHostPorts(spec, container *objects.Field) {
	onHost := spec.Get("hostNetwork").Is("true")
	if onHost == bdd.False {
		return
	}
	for _, port := range container.All("ports[]") {
		for _, own := range port.Get("containerPort").Words() {
			if !yamltree.IsSupplied(own.Value) {
				c.refuse(c.All(onHost, own.Guard, port.Get("hostPort").IsNot(own.Value, "0")), port.Get("hostPort"), "is not the containerPort, although hostNetwork is on")
			}
		}
	}
}

func (c *checker) checkPrivileges(f *objects.Field) {
	escalation := f.Get("allowPrivilegeEscalation")
	c.refuse(c.And(escalation.Is("false"), f.Get("privileged").Is("true")), escalation, "is false, although the container is privileged")
}

func (c *checker) checkResources(f *objects.Field) {
	requests, limits := f.Get("requests"), f.Get("limits")
	for _, key := range requests.Keys() {
		c.checkOrder(requests.Get(key), limits.Get(key))
	}
}

func (c *checker) checkController(spec *objects.Field) {
	policy := spec.Get("template", "spec", "restartPolicy")
	c.refuse(policy.Is("Never", "OnFailure"), policy, "must be Always")
	wanted, labels := spec.Get("selector", "matchLabels"), spec.Get("template", "metadata", "labels")
	if selector := spec.Get("selector"); spec.Doc.APIVersion == "apps/v1" {
		c.refuse(c.And(wanted.Empty(), selector.Get("matchExpressions").Empty()), selector, "is empty")
	}
	for _, key := range wanted.Keys() {
		for _, word := range wanted.Get(key).Words() {
			fault := c.refuse(c.And(word.Guard, labels.Get(key).MayBe(word.Value).Not()), wanted.Get(key), "is %q, but the pod template has no such label", word.Value)
			fault.About, fault.Cause, fault.Other, fault.OtherIs = word.Value, spec.Doc.Cause("selector"), labels.Get(key), "the labels of the pods"
			fault.Help = "give the pods every label of the selector"
		}
	}
}

func (c *checker) checkJob(spec *objects.Field) {
	policy := spec.Get("template", "spec", "restartPolicy")
	c.refuse(c.Or(policy.Blank(), policy.Is("Always")), policy, "must be Never or OnFailure")
}

func (c *checker) checkClaim(spec *objects.Field) {
	if spec.Doc.Kind == "StatefulSet" { // the server checks its templates only from 1.34 on, but no claim comes of them before either
		c.require(bdd.True, spec.Get("accessModes"), "")
	}
	c.require(bdd.True, spec.Get("resources", "requests", "storage"), "")
}

var keysOfSecrets = map[string][]string{
	"kubernetes.io/tls": {"tls.crt", "tls.key"}, "kubernetes.io/dockerconfigjson": {".dockerconfigjson"},
	"kubernetes.io/dockercfg": {".dockercfg"}, "kubernetes.io/ssh-auth": {"ssh-privatekey"},
}

func (c *checker) checkSecret(f *objects.Field) {
	for _, word := range f.Get("type").Words() {
		for _, key := range keysOfSecrets[word.Value] {
			lacks := c.All(word.Guard, f.Get("data").Lacks(key), f.Get("stringData").Lacks(key))
			fault := c.refuse(lacks, f.Get("data"), "lacks the key %s, which its type asks for", key)
			fault.About, fault.Cause = key, f.Doc.Cause("type")
		}
	}
}
