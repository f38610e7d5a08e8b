package run

import (
	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/typed"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/goprogram"
)

// Go evaluates a set of a Go program's templates on all data of the types that it passes.
func Go(set *goprogram.Set) (*Subject, *eval.Facts) {
	program := eval.GoProgram(set)
	space := value.NewSpace(value.Reasonable, budget.NewMeter(), kube.Versions(nil, kube.Range{}), []kube.Helm{kube.NewestHelm})
	facts := eval.Run(program, eval.Inputs{
		Space: space, Cluster: funcs.AnyCluster(space, nil, nil), Supported: bdd.True,
		Data: func(entry *eval.Definition) value.Value {
			if entry.Execution == nil {
				return typed.Type{}.Fresh(space)
			}
			return typed.OfData(entry.Execution.Data).Fresh(space)
		},
	})
	return &Subject{Space: space, Program: program}, facts
}
