// Command checksums tells which checksum go-mutesting gives to each of hunt's mutants: the MD5 of the
// mutated syntax tree as go/printer prints it. It reads files as JSON, and answers with a list for each.
package main

import (
	"crypto/md5"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/printer"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"sync"
)

type file struct {
	Path, Text string
	Mutants    []mutant
}

// A mutant is known by its operator and the bytes that it changes.
type mutant struct {
	Operator   string
	Start, End int
}

func main() {
	log.SetFlags(0)
	var files []file
	if err := json.NewDecoder(os.Stdin).Decode(&files); err != nil {
		log.Fatal(err)
	}
	positions := token.NewFileSet()
	imports := importer.ForCompiler(positions, "source", nil)
	answers := make([][]string, len(files))
	cores := make(chan struct{}, runtime.NumCPU())
	var printing sync.WaitGroup
	for at, source := range files {
		answers[at] = make([]string, len(source.Mutants))
		tree, err := parser.ParseFile(positions, source.Path, source.Text, parser.ParseComments)
		if err != nil {
			continue
		}
		// The importer serves one caller at a time, so only the printing is shared out.
		sites := sitesOf(tree, resolve(source.Path, tree, positions, imports))
		printing.Add(1)
		cores <- struct{}{}
		go func(mutants []mutant, answer []string) {
			defer printing.Done()
			for at, wanted := range mutants {
				answer[at] = checksum(positions, tree, sites[wanted.Operator], wanted)
			}
			<-cores
		}(source.Mutants, answers[at])
	}
	printing.Wait()
	if err := json.NewEncoder(os.Stdout).Encode(answers); err != nil {
		log.Fatal(err)
	}
}

// resolve knows no more of the names than go-mutesting does, which outside GOPATH sees each file
// without the rest of its package. Type errors are therefore usual.
func resolve(path string, tree *ast.File, positions *token.FileSet, imports types.Importer) meanings {
	trees, folder := []*ast.File{tree}, filepath.Dir(path)
	if found, err := build.ImportDir(folder, 0); err == nil && found.ImportPath != "." {
		for _, name := range found.GoFiles {
			if name == filepath.Base(path) {
				continue
			}
			if sibling, err := parser.ParseFile(positions, filepath.Join(folder, name), nil, 0); err == nil {
				trees = append(trees, sibling)
			}
		}
	}
	known := types.Info{Uses: meanings{}}
	checker := types.Config{Importer: imports, Error: func(error) {}}
	_, _ = checker.Check(folder, positions, trees, &known)
	return known.Uses
}

// checksum is empty if go-mutesting has no such mutant. The smallest site around the changed bytes is
// the one, whichever node hunt's operator names.
func checksum(positions *token.FileSet, tree *ast.File, sites []site, wanted mutant) string {
	base := token.Pos(positions.File(tree.Pos()).Base())
	start, end := base+token.Pos(wanted.Start), base+token.Pos(wanted.End)
	var best *site
	for at := range sites {
		if it := &sites[at]; it.start <= start && end <= it.end && (best == nil || it.end-it.start < best.end-best.start) {
			best = it
		}
	}
	if best == nil {
		return ""
	}
	undo := best.change()
	defer undo()
	hash := md5.New()
	if printer.Fprint(hash, positions, tree) != nil {
		return ""
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
