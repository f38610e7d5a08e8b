package validate

import "github.com/chartvet/chartvet/analyzer/internal/objects"

const rbacGroup = "rbac.authorization.k8s.io"

func (c *checker) checkBinding(f *objects.Field) {
	isGlobal := f.Doc.Kind == "ClusterRoleBinding"
	if role := f.Get("roleRef", "kind"); isGlobal {
		c.refuse(role.Is("Role"), role, "must be ClusterRole")
	}
	for _, subject := range f.All("subjects[]") {
		group, isAccount := subject.Get("apiGroup"), subject.Get("kind").Is("ServiceAccount")
		c.refuse(c.And(isAccount, group.IsNot()), group, "must be empty for a ServiceAccount")
		c.refuse(c.And(subject.Get("kind").Is("User", "Group"), group.IsNot(rbacGroup)), group, "must be %s", rbacGroup)
		if namespace := subject.Get("namespace"); isGlobal {
			c.refuse(c.And(isAccount, namespace.Blank()), namespace, "is missing, which a ServiceAccount needs here").Help = "give the namespace of the ServiceAccount"
		}
	}
}

func (c *checker) checkPolicyRule(f *objects.Field) {
	urls := f.Get("nonResourceURLs")
	for _, key := range []string{"apiGroups", "resources"} {
		field := f.Get(key)
		c.refuse(c.And(urls.Empty(), field.Empty()), field, "is empty, but a rule needs it or nonResourceURLs").Cause = f.Doc.Cause("rule")
		c.refuse(c.And(urls.Filled(), field.Filled()), urls, "is given together with %s", key)
	}
	if f.Doc.Kind == "Role" {
		c.refuse(urls.Filled(), urls, "is given, but only a ClusterRole may have it")
	}
}
