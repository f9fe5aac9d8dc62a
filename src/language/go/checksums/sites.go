package main

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"
)

// A site is where go-mutesting changes a tree. Which of the new nodes have positions matters, since
// the printer places comments and line breaks by them.
type site struct {
	start, end token.Pos
	change     func() (undo func())
}

// swaps holds, for each operator, pairs of a token and what it becomes.
var swaps = map[string][]string{
	"arithmetic/base":          strings.Fields("+ -   - +   * /   / *   % *"),
	"arithmetic/bitwise":       strings.Fields("& |   | &   ^ &   &^ &   << >>   >> <<"),
	"arithmetic/assign_invert": strings.Fields("+= -=   -= +=   *= /=   /= *=   %= *="),
	"arithmetic/assignment":    strings.Fields("+= =   -= =   *= =   /= =   %= =   &= =   |= =   ^= =   <<= =   >>= =   &^= ="),
	"conditional/negated":      strings.Fields("> <=   <= >   < >=   >= <   == !=   != =="),
	"expression/comparison":    strings.Fields("< <=   <= <   > >=   >= >"),
	"loop/break":               strings.Fields("break continue   continue break"),
}

var tokens = func() map[string]token.Token {
	spelled := map[string]token.Token{}
	for it := token.ADD; it <= token.VAR; it++ {
		spelled[it.String()] = it
	}
	return spelled
}()

type finder struct {
	names meanings
	sites map[string][]site
}

// sitesOf lists the sites by operator.
func sitesOf(tree *ast.File, names meanings) map[string][]site {
	found := finder{names, map[string][]site{}}
	ast.Inspect(tree, found.visit)
	return found.sites
}

func put[T any](found finder, operator string, start, end token.Pos, place *T, value T) {
	found.sites[operator] = append(found.sites[operator], site{start, end, func() func() {
		old := *place
		*place = value
		return func() { *place = old }
	}})
}

func (found finder) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.AssignStmt:
		found.swap(node.TokPos, &node.Tok)
	case *ast.BranchStmt:
		found.swap(node.TokPos, &node.Tok)
	case *ast.BinaryExpr:
		found.swap(node.OpPos, &node.Op)
		if node.Op == token.LAND || node.Op == token.LOR {
			var neutral ast.Expr = ast.NewIdent(strconv.FormatBool(node.Op == token.LAND))
			put(found, "expression/remove", node.X.Pos(), node.X.End(), &node.X, neutral)
			put(found, "expression/remove", node.Y.Pos(), node.Y.End(), &node.Y, neutral)
		}
	case *ast.BasicLit:
		found.shift("numbers/incrementer", node, 1)
		found.shift("numbers/decrementer", node, -1)
	case *ast.ForStmt:
		if old, ok := node.Cond.(*ast.BinaryExpr); ok {
			never := ast.BinaryExpr{X: ast.NewIdent("1"), OpPos: old.OpPos, Op: token.LSS, Y: ast.NewIdent("1")}
			put(found, "loop/condition", old.Pos(), old.End(), old, never)
		}
	case *ast.RangeStmt:
		body := append([]ast.Stmt{&ast.BranchStmt{Tok: token.BREAK}}, node.Body.List...)
		put(found, "loop/range_break", node.Body.Pos(), node.Body.End(), &node.Body, &ast.BlockStmt{List: body})
	case *ast.IfStmt:
		emptied := []ast.Stmt{found.names.placeholder(node.Body)}
		put(found, "branch/if", node.Body.Pos(), node.Body.End(), &node.Body.List, emptied)
		if block, ok := node.Else.(*ast.BlockStmt); ok {
			put(found, "branch/else", block.Pos(), block.End(), &node.Else, found.names.placeholder(block))
		}
	case *ast.BlockStmt:
		found.statements(node.List, node.Rbrace)
	}
	return true
}

func (found finder) swap(at token.Pos, place *token.Token) {
	for operator, pairs := range swaps {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i] == place.String() {
				put(found, operator, at, at+token.Pos(len(pairs[i])), place, tokens[pairs[i+1]])
			}
		}
	}
}

// shift reads every integer as decimal, `0644` too, as go-mutesting does.
func (found finder) shift(operator string, literal *ast.BasicLit, by int) {
	var shifted string
	if whole, err := strconv.Atoi(literal.Value); err == nil {
		shifted = strconv.Itoa(whole + by)
	} else if real, err := strconv.ParseFloat(literal.Value, 64); err == nil && literal.Kind == token.FLOAT {
		shifted = strconv.FormatFloat(real+float64(by), 'f', -1, 64)
	} else {
		return
	}
	put(found, operator, literal.Pos(), literal.End(), &literal.Value, shifted)
}

// statements takes the children of a block or a case, which ends at `end`.
func (found finder) statements(list []ast.Stmt, end token.Pos) {
	for at, statement := range list {
		if clause, ok := statement.(*ast.CaseClause); ok {
			// Comments after its last statement are part of a case too.
			next := end
			if at+1 < len(list) {
				next = list[at+1].Pos()
			}
			emptied := []ast.Stmt{found.names.placeholder(&ast.BlockStmt{List: clause.Body})}
			put(found, "branch/case", clause.Pos(), next, &clause.Body, emptied)
			found.statements(clause.Body, next)
		} else if isRemovable(statement) {
			put(found, "statement/remove", statement.Pos(), statement.End(), &list[at], found.names.placeholder(statement))
		}
	}
}

func isRemovable(statement ast.Stmt) bool {
	switch statement := statement.(type) {
	case *ast.AssignStmt:
		return statement.Tok != token.DEFINE
	case *ast.ExprStmt, *ast.IncDecStmt:
		return true
	}
	return false
}
