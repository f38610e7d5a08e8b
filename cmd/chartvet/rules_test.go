package main

import (
	"os"
	"testing"
)

func TestRulesPageIsUpToDate(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	if string(page) != rulesPage() {
		t.Error("docs/rules.md is out of date; run 'make docs'")
	}
}
