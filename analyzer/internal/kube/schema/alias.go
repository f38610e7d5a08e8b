package schema

import "go.yaml.in/yaml/v3"

// An aliasBudget counts the aliases followed in one object.
type aliasBudget int

// maxAliases ends cycles and exponential expansion, both of which Helm refuses anyway.
const maxAliases = 10_000

// follow returns the node that n stands for, or nil once the budget is spent.
func (b *aliasBudget) follow(n *yaml.Node) *yaml.Node {
	if n.Kind != yaml.AliasNode {
		return n
	}
	if *b++; *b > maxAliases {
		return nil
	}
	return n.Alias
}

// entries returns a mapping's keys and values in turn, with merges expanded. Of two equal keys the later one counts.
func (b *aliasBudget) entries(mapping *yaml.Node) []*yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if isMerge(mapping.Content[i]) {
			return b.appendMerged(nil, mapping)
		}
	}
	return mapping.Content
}

// appendMerged follows sigs.k8s.io/yaml, where, against the YAML specification, a merge overrides the keys above it.
func (b *aliasBudget) appendMerged(entries []*yaml.Node, source *yaml.Node) []*yaml.Node {
	switch source = b.follow(source); {
	case source == nil:
	case source.Kind == yaml.SequenceNode:
		for i := len(source.Content) - 1; i >= 0; i-- { // the first of several sources wins
			entries = b.appendMerged(entries, source.Content[i])
		}
	case source.Kind == yaml.MappingNode:
		for i := 0; i+1 < len(source.Content); i += 2 {
			if key, value := source.Content[i], source.Content[i+1]; isMerge(key) {
				entries = b.appendMerged(entries, value)
			} else {
				entries = append(entries, key, value)
			}
		}
	}
	return entries
}

func isMerge(key *yaml.Node) bool { return key.Value == "<<" && key.ShortTag() == "!!merge" }

func hasKey(entries []*yaml.Node, name string) bool {
	for i := 0; i < len(entries); i += 2 {
		key := entries[i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Value == name {
			return true
		}
	}
	return false
}
