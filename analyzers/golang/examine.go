package golang

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"review/analyzers/golang/load"
	"review/analyzers/golang/passes"
	"review/cache"
	"review/criteria"
	"review/report"
	"review/textdiff/secret"
)

// verdict is what one variant of a package was found to hold.
type verdict struct {
	Errors   []load.Error
	Findings []report.Finding
	// Unanalysed means that errors kept the analysers from running.
	Unanalysed bool
}

// redact masks what messages quote of the source, before they are stored.
func (v *verdict) redact() {
	v.Errors = slices.Clone(v.Errors) // an import's errors are shared with its other importers
	for i := range v.Errors {
		v.Errors[i].Message = secret.Redact(v.Errors[i].Message)
	}
	for i := range v.Findings {
		v.Findings[i].Redact()
	}
}

// examineAll examines the folders side by side. Of those that lack a dependency,
// it names one for each module, as one command mends them all.
func (r *review) examineAll(targets []*target) (result report.Result) {
	type outcome struct {
		report.Result
		err error
	}
	folders, touched := make([]*load.Folder, len(targets)), map[*load.Module]bool{}
	for i, t := range targets {
		folders[i], touched[t.Module] = t.Folder, touched[t.Module] || len(t.changed) > 0
	}
	load.Prepare(folders)
	outcomes, crash := load.Each(targets, func(t *target) (o outcome, _ error) {
		o.Result, o.err = r.examine(t)
		return o, nil
	})
	lacking := map[*load.Module]bool{}
	for i, o := range outcomes {
		module := targets[i].Module
		_, missing := errors.AsType[load.MissingError](o.err)
		switch result.Add(o.Result); {
		case o.err == nil || missing && lacking[module]:
		case missing && !touched[module]: // such as examples, which few people build
			result.Skipped = append(result.Skipped, report.Gap{Name: buildID, Reason: fmt.Sprintf("importers in %s were not checked: %v", module.Dir, o.err)})
		case module.Dir != ".":
			result.Add(r.stopped(fmt.Errorf("in %s: %w", module.Dir, o.err)))
		default:
			result.Add(r.stopped(o.err))
		}
		lacking[module] = lacking[module] || missing
	}
	if crash != nil {
		result.Add(r.stopped(crash))
	}
	return result
}

// examine type-checks a folder's package and tests, and analyses those that
// have added lines.
func (r *review) examine(t *target) (result report.Result, err error) {
	if err := t.Link(); err != nil {
		return result, err
	}
	if r.options.Wants(buildID) {
		if result.Findings, err = r.missingEmbeds(t); err != nil {
			return result, err
		}
	}
	common := passes.Request{Vet: r.options.Wants(passes.Vet)}
	if r.options.Wants(passes.Staticcheck) && len(t.changed) > 0 {
		if settings, err := passes.Settings(r.change.New, t.Dir); err != nil {
			result.Failed = append(result.Failed, report.Gap{Name: passes.Staticcheck, Reason: err.Error()})
		} else {
			common.Settings = settings
		}
	}
	verdicts, err := load.Each(t.Variants(), func(p *load.Package) (verdict, error) {
		request := t.requestFor(p, common)
		switch {
		case len(request.Added) > 0 && (request.Vet || len(request.Settings.Checks) > 0):
			return r.analyse(t, p, request)
		case r.options.Wants(buildID):
			return r.compile(p)
		}
		return verdict{}, nil
	})
	for _, v := range verdicts {
		result.Findings = append(result.Findings, v.Findings...)
		result.Add(r.reportErrors(t, v))
	}
	return result, err
}

// requestFor gives each changed file to the one variant that owns it.
func (t *target) requestFor(p *load.Package, request passes.Request) passes.Request {
	request.Added = t.addedTo(p.Own)
	if p != t.Variants()[0] {
		return request
	}
	unbuilt := slices.DeleteFunc(slices.Clone(t.Files), func(f *load.File) bool { return f.Built })
	maps.Copy(request.Added, t.addedTo(slices.Concat(unbuilt, p.Others)))
	request.Ignored = slices.DeleteFunc(unbuilt, func(f *load.File) bool { return request.Added[f.Name] == nil })
	return request
}

func (r *review) reportErrors(t *target, v verdict) (result report.Result) {
	if r.options.Wants(buildID) {
		for _, failure := range v.Errors {
			result.Findings = append(result.Findings, compileError(failure))
		}
	}
	if !v.Unanalysed {
		return result
	}
	for _, id := range slices.DeleteFunc(wanted(r.options), func(id string) bool { return id == buildID }) {
		gap := report.Gap{Name: id, Reason: t.ImportPath() + " does not compile"}
		if r.options.Wants(buildID) {
			result.Skipped = append(result.Skipped, gap)
		} else { // no finding stands in for what was not read
			gap.Reason += ": " + v.Errors[0].String()
			result.Failed = append(result.Failed, gap)
		}
	}
	return result
}

func compileError(e load.Error) report.Finding {
	return report.Finding{Job: criteria.Static, Rule: buildID, Severity: criteria.MustFix, File: e.File, Line: e.Line, Message: e.Message}
}

// recall returns the stored verdict on a package, or checks it and stores one.
func (r *review) recall(key cache.Key, p *load.Package, judge func(*load.Checked) ([]report.Finding, error)) (v verdict, err error) {
	if stored := cache.Load[verdict](r.options.Store, key)[0]; stored != nil {
		return *stored, nil
	}
	err = p.Check(load.Objects, func(checked *load.Checked) (err error) {
		if v.Errors = checked.Errors; len(v.Errors) == 0 {
			v.Findings, err = judge(checked)
		}
		return err
	})
	if err == nil {
		v.redact()
		r.loader.Keep(cache.Encode(key, v))
	}
	return v, err
}

// compile returns the errors in a package's own files. They depend on nothing
// else but declarations, so an edit in another file's function costs no check.
func (r *review) compile(p *load.Package) (verdict, error) {
	parts := []string{"go compile", p.Shape}
	for _, file := range p.Own {
		parts = append(parts, file.Name, file.ID)
	}
	key := cache.KeyOf(parts...)
	if r.options.Store.Get(key)[0] != nil {
		return verdict{}, nil
	}
	var v verdict
	err := p.Check(load.Bodies, func(checked *load.Checked) error {
		// Errors are not stored: their lines may be in files that the key leaves out.
		if v.Errors = checked.Errors; len(v.Errors) == 0 {
			r.loader.Keep(cache.NewEntry(key, []byte("compiles")))
		}
		return nil
	})
	return v, err
}

func (r *review) analyse(t *target, p *load.Package, request passes.Request) (verdict, error) {
	inputs, broken, err := r.facts.Key(p)
	if err != nil {
		return verdict{}, err
	}
	v, err := r.recall(cache.KeyOf("go analysis", inputs, request.Key()), p, func(checked *load.Checked) ([]report.Finding, error) {
		return r.facts.Run(checked, request)
	})
	v.Unanalysed, v.Errors = len(v.Errors) > 0, append(v.Errors, broken...)
	isUnused := func(f report.Finding) bool { return f.Rule == passes.Unused }
	if err != nil || p != t.Plain || t.Tested == nil || !slices.ContainsFunc(v.Findings, isUnused) {
		return v, err
	}
	withTests, err := r.recall(cache.KeyOf("go unused", t.Tested.Content()), t.Tested, passes.FindUnused)
	v.Findings = slices.DeleteFunc(slices.Clone(v.Findings), func(f report.Finding) bool { return isUnused(f) && !slices.Contains(withTests.Findings, f) })
	return v, err
}
