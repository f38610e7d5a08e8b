package main

import (
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/posix"
)

// relocate takes the temporary folder out of the outcome of comparing a copy with the chart at a path.
func (o *oldChart) relocate(r analyzer.Report, err error, chart string) (analyzer.Report, error) {
	folder := filepath.ToSlash(o.commit.Folder())
	inCommit := strings.NewReplacer(folder+"/", o.name+":", folder, o.name) // as git names a file
	if err != nil {
		return r, errors.New(inCommit.Replace(err.Error()))
	}
	reword := func(texts []string) {
		for i := range texts {
			texts[i] = inCommit.Replace(texts[i])
		}
	}
	move := func(l *analyzer.Location) {
		if inside, ok := strings.CutPrefix(l.File+"/", o.target.Path+"/"); ok {
			l.File, l.Commit = path.Join(chart, inside), o.name
		} else if strings.HasPrefix(l.File, folder+"/") {
			l.File, l.Commit = checkout.Relative(checkout.Resolve("."), o.commit.Today(l.File)), o.name
		}
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		move(&f.Location)
		f.Message, f.Help = inCommit.Replace(f.Message), inCommit.Replace(f.Help)
		for j := range f.Related {
			move(&f.Related[j].Location)
			f.Related[j].Message = inCommit.Replace(f.Related[j].Message)
		}
		if w := f.Witness; w != nil {
			reword(w.MaskedBy)
			w.OldCommand = o.fromCommit(w.OldCommand)
		}
	}
	for i := range r.Changes {
		move(&r.Changes[i].Location)
		reword(r.Changes[i].Uncompared)
	}
	for _, c := range r.Charts {
		reword(c.Degraded)
		c.Comparison.Old = o.name
	}
	return r, nil
}

// fromCommit makes a command about the copy work after the copy is gone.
func (o *oldChart) fromCommit(command string) string {
	if command == "" {
		return ""
	}
	git := []string{"git", "archive", o.commit.ShortID()}
	if top := checkout.Relative(checkout.Resolve("."), o.commit.Top()); top != "." {
		git = append([]string{"git", "-C", top}, git[1:]...)
	}
	chart := `"$old"`
	if inside := checkout.Relative(o.commit.Folder(), o.target.Path); inside != "." {
		chart += "/" + posix.Shell([]string{inside})
	}
	if o.commit.HasRebuilt(o.target.Path) {
		chart += " --dependency-update"
	}
	// All of the commit is unpacked, since links and file:// dependencies may lead anywhere in it.
	return `old=$(mktemp -d) && ` + posix.Shell(git) + ` | tar -xC "$old" && ` + strings.Replace(command, posix.Shell([]string{o.target.Path}), chart, 1)
}
