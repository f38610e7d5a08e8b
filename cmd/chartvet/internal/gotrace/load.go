package gotrace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/tools/go/packages"
)

// offline keeps the go command from the network, whatever the user's settings are.
var offline = []string{"GOPROXY=off", "GONOPROXY=none", "GOSUMDB=off", "GOVCS=*:off", "GOTOOLCHAIN=local", "GOPACKAGESDRIVER=off"}

// Load returns the packages that match some patterns, without their tests, and one error for each that does not compile.
func Load(ctx context.Context, patterns []string, tags string) (loaded []Package, errs []error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, []error{errors.New("the go command is needed to load packages, and is not on the PATH")}
	}
	config := &packages.Config{Context: ctx, Mode: packages.LoadSyntax, Env: append(os.Environ(), offline...)}
	if tags != "" {
		config.BuildFlags = []string{"-tags=" + tags}
	}
	all, err := packages.Load(config, patterns...)
	if err != nil {
		return nil, []error{err}
	}
	if len(all) == 0 {
		return nil, []error{fmt.Errorf("%s: no Go packages", strings.Join(patterns, " "))}
	}
	for _, p := range all {
		if p.IllTyped || p.Errors != nil {
			errs = append(errs, fmt.Errorf("%s: %s", p.ID, firstFault(p)))
		} else if len(p.Syntax) > 0 {
			loaded = append(loaded, Package{Fset: p.Fset, Types: p.Types, Info: p.TypesInfo, Files: p.Syntax, Traced: p.Syntax})
		}
	}
	return loaded, errs
}

// firstFault looks at what a package imports first, since the package's own errors follow from that.
func firstFault(root *packages.Package) string {
	for p := range packages.Postorder([]*packages.Package{root}) {
		if p.Errors == nil {
			continue
		}
		fault := strings.Join(strings.Fields(strings.TrimPrefix(p.Errors[0].Error(), "-: ")), " ")
		if strings.Contains(fault, "GOPROXY=off") {
			fault += "; chartvet downloads nothing, so run 'go mod download' first"
		}
		return fault
	}
	return "it does not compile"
}
