// Labels the callers of a Go project's functions and methods, by go/types.
//
//	GO111MODULE=off GOPATH=DIR go run label_go.go FOLDER > labels.json
//
// FOLDER and its dependencies lie under DIR/src. Type errors go to stderr. The constant `method` says what is labelled.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"math/rand"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const sampleSize = 60

const method = "With seed 0, up to %[1]d functions and %[1]d methods were sampled from those outside test files that " +
	"have at least one true site. A true site is a call expression in any .go file (tests included) whose name " +
	"go/types of %[2]s resolves to the symbol. 'unknown' holds same-name calls through an interface or a function " +
	"value, those that did not resolve, and those in files that are not built. A site's line is that of the called name."

type label struct {
	Path    string   `json:"path"`
	Name    string   `json:"name"`
	Line    int      `json:"line"`
	Callers []string `json:"callers"`
	Unknown []string `json:"unknown"`
}

// A project gathers declarations and calls. A function is known by its position, as a package may be checked twice.
type project struct {
	folder   string
	fset     *token.FileSet
	importer types.ImporterFrom
	declared []*ast.FuncDecl
	callers  map[token.Position][]string
	unknown  map[string][]string
}

// withTests gives an external test package the package under test with what its own test files export.
type withTests struct {
	types.ImporterFrom
	tested *types.Package
}

func (w withTests) ImportFrom(path, dir string, mode types.ImportMode) (*types.Package, error) {
	if path == w.tested.Path() {
		return w.tested, nil
	}
	return w.ImporterFrom.ImportFrom(path, dir, mode)
}

func (p *project) readPackage(dir string) {
	pkg, _ := build.ImportDir(dir, 0)
	own := p.parse(dir, slices.Concat(pkg.GoFiles, pkg.TestGoFiles))
	tested := p.check(pkg.ImportPath, own, p.importer)
	p.check(pkg.ImportPath+"_test", p.parse(dir, pkg.XTestGoFiles), withTests{p.importer, tested})
	p.readCalls(p.parse(dir, pkg.IgnoredGoFiles), &types.Info{})
	for _, file := range own[:len(pkg.GoFiles)] {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				p.declared = append(p.declared, function)
			}
		}
	}
}

func (p *project) parse(dir string, names []string) (files []*ast.File) {
	for _, name := range names {
		file, err := parser.ParseFile(p.fset, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			log.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func (p *project) check(path string, files []*ast.File, from types.Importer) *types.Package {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: from, Error: func(err error) { log.Print(err) }}
	pkg, _ := config.Check(path, p.fset, files, info)
	p.readCalls(files, info)
	return pkg
}

func (p *project) readCalls(files []*ast.File, info *types.Info) {
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok {
				if name := lastName(call.Fun); name != nil {
					p.record(name, info.Uses[name])
				}
			}
		}
	}
}

func (p *project) record(name *ast.Ident, target types.Object) {
	path, line := p.locate(name)
	site := fmt.Sprintf("%s:%d", path, line)
	switch target := target.(type) {
	case *types.Func:
		if receiver := target.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
			p.unknown[name.Name] = append(p.unknown[name.Name], site)
		} else {
			position := p.fset.Position(target.Pos())
			p.callers[position] = append(p.callers[position], site)
		}
	case *types.Var, nil:
		p.unknown[name.Name] = append(p.unknown[name.Name], site)
	}
}

func (p *project) locate(node ast.Node) (path string, line int) {
	position := p.fset.PositionFor(node.Pos(), false)
	path, _ = filepath.Rel(p.folder, position.Filename)
	return filepath.ToSlash(path), position.Line
}

// lastName returns the name in f, x.f, *T or f[T], and nil for any other expression.
func lastName(expression ast.Expr) *ast.Ident {
	switch expression := ast.Unparen(expression).(type) {
	case *ast.Ident:
		return expression
	case *ast.SelectorExpr:
		return expression.Sel
	case *ast.StarExpr:
		return lastName(expression.X)
	case *ast.IndexExpr:
		return lastName(expression.X)
	case *ast.IndexListExpr:
		return lastName(expression.X)
	}
	return nil
}

// labels returns the labels of the functions and of the methods that have a caller.
func (p *project) labels() (functions, methods []label) {
	for _, function := range p.declared {
		callers := slices.Compact(p.callers[p.fset.Position(function.Name.Pos())])
		path, line := p.locate(function.Name)
		if len(callers) == 0 || slices.Contains(strings.Split(path, "/"), "testdata") {
			continue
		}
		labelled := label{path, function.Name.Name, line, callers, []string{}}
		for _, site := range p.unknown[function.Name.Name] {
			if !slices.Contains(callers, site) && !slices.Contains(labelled.Unknown, site) {
				labelled.Unknown = append(labelled.Unknown, site)
			}
		}
		if function.Recv == nil {
			functions = append(functions, labelled)
		} else {
			labelled.Name = lastName(function.Recv.List[0].Type).Name + "." + labelled.Name
			methods = append(methods, labelled)
		}
	}
	return functions, methods
}

func sample(labels []label) []label {
	rand.New(rand.NewSource(0)).Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
	return labels[:min(sampleSize, len(labels))]
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("Give a folder of code: go run label_go.go FOLDER")
	}
	build.Default.CgoEnabled = false
	folder, _ := filepath.Abs(os.Args[1])
	fset := token.NewFileSet()
	p := project{
		folder:   folder,
		fset:     fset,
		importer: importer.ForCompiler(fset, "source", nil).(types.ImporterFrom),
		callers:  map[token.Position][]string{},
		unknown:  map[string][]string{},
	}
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			p.readPackage(path)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	functions, methods := p.labels()
	symbols := slices.Concat(sample(functions), sample(methods))
	slices.SortFunc(symbols, func(a, b label) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", " ")
	described := fmt.Sprintf(method, sampleSize, runtime.Version())
	err = encoder.Encode(map[string]any{"folder": folder, "language": "go", "method": described, "symbols": symbols})
	if err != nil {
		log.Fatal(err)
	}
}
