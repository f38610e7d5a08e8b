package analyzer_test

import (
	"fmt"
	"log"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/parser"
)

func Example() {
	a, err := analyzer.New(analyzer.Options{KubeVersion: ">=1.25"})
	if err != nil {
		log.Fatal(err)
	}
	targets, errs := parser.Find([]string{"../testdata/example/templates/ingress.yaml"})
	if errs != nil {
		log.Fatal(errs)
	}
	input, err := parser.Load(targets[0], nil)
	if err != nil {
		log.Fatal(err)
	}
	report, err := a.Analyze(input)
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range report.Findings {
		fmt.Println(f.Location.Line, f.Rule, f.Witness.Values)
	}
	// Output: 18 nil-dereference map[ingress:map[enabled:true]]
}
