package validate

import (
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

func (c *checker) checkService(spec *objects.Field) {
	kind, ports, clusterIP := spec.Get("type"), spec.Get("ports"), spec.Get("clusterIP")
	isInternal, isExposed := c.Or(kind.Blank(), kind.Is("ClusterIP")), kind.Is("NodePort", "LoadBalancer")
	c.refuse(c.All(ports.Empty(), c.Or(isInternal, isExposed), clusterIP.MayBe("None").Not()), ports, "is empty, but only a headless Service may have no port")
	c.forbid(c.And(isExposed, clusterIP.Is("None")), clusterIP, "is None, which only the type ClusterIP allows")
	c.forbid(c.And(isInternal, spec.Get("externalIPs").Empty()), spec.Get("externalTrafficPolicy"), "is given, although the type is ClusterIP")
	ranges := spec.Get("loadBalancerSourceRanges")
	c.forbid(c.And(c.Or(isInternal, kind.Is("NodePort")), ranges.Filled()), ranges, "is given, although the type is not LoadBalancer")
	items := ports.Items()
	for i, port := range items {
		nodePort := port.Get("nodePort")
		c.forbid(c.And(isInternal, nodePort.IsNot("0")), nodePort, "is given, although the type is ClusterIP")
		if unnamed := port.Get("name").Blank(); unnamed != bdd.False {
			others := bdd.False
			for j, other := range items {
				others = c.Or(others, c.And(bdd.Of(i != j), other.There()))
			}
			c.refuse(c.And(unnamed, others), port.Get("name"), "is missing, although there are several ports")
		}
	}
}

func (c *checker) checkIngress(spec *objects.Field) {
	c.refuse(c.All(spec.Get("rules").Empty(), spec.Get("defaultBackend").Unset(), spec.Get("backend").Unset()), spec.Get("rules"), "is empty, and there is no default backend")
	class, annotation := spec.Get("ingressClassName"), spec.Doc.Get("metadata", "annotations", "kubernetes.io/ingress.class")
	for _, word := range class.Words() {
		fault := c.forbid(c.And(word.Guard, annotation.IsNot(word.Value)), class, "is not what the annotation kubernetes.io/ingress.class says")
		fault.Other, fault.OtherIs = annotation, "the annotation"
	}
}

func (c *checker) checkBackend(f *objects.Field) {
	if f.Doc.APIVersion == "networking.k8s.io/v1" {
		c.checkChoice(f, []string{"service", "resource"}, true)
		c.require(bdd.True, f.Get("service", "port"), "")
		return
	}
	for _, key := range []string{"serviceName", "servicePort"} {
		c.require(f.Get("resource").Unset(), f.Get(key), "")
	}
}

func (c *checker) checkPath(f *objects.Field) {
	path := f.Get("path")
	isRelative := path.Where(func(text string) bool { return !strings.HasPrefix(text, "/") && !yamltree.IsSupplied(text) })
	c.refuse(c.And(f.Get("pathType").Is("Exact", "Prefix"), c.Or(path.Unset(), isRelative)), path, "must start with a slash")
}
