package config

import (
	"fmt"
	"go/token"
)

func checkFunctionName(name string) (string, error) {
	if !token.IsIdentifier(name) && !token.IsKeyword(name) { // Go's keywords are fine in a template
		return "", fmt.Errorf("%q is not the name of a function", name)
	}
	return name, nil
}
