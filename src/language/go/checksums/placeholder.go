package main

import (
	"go/ast"
	"go/token"
	"go/types"
)

// meanings says what each name refers to, as far as that is known.
type meanings map[*ast.Ident]types.Object

// placeholder is the `_, _ = a, b` that go-mutesting leaves for removed code, whether or not it compiles.
func (names meanings) placeholder(removed ast.Stmt) ast.Stmt {
	kept := &ast.AssignStmt{Tok: token.ASSIGN}
	keep := func(value ast.Expr) {
		kept.Lhs, kept.Rhs = append(kept.Lhs, ast.NewIdent("_")), append(kept.Rhs, value)
	}
	ast.Inspect(removed, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			if _, isVariable := names[node].(*types.Var); node.Name != "_" && (isVariable || names[node] == nil) {
				keep(ast.NewIdent(node.Name))
			}
		case *ast.SelectorExpr:
			if isDottedName(node) && isComposite(names[node.Sel]) {
				keep(&ast.CompositeLit{Type: node})
			} else if isDottedName(node) {
				keep(node)
			}
			return false
		}
		return true
	})
	if kept.Rhs == nil {
		return &ast.EmptyStmt{}
	}
	return kept
}

func isDottedName(expression ast.Expr) bool {
	if selector, ok := expression.(*ast.SelectorExpr); ok {
		return isDottedName(selector.X)
	}
	_, isName := expression.(*ast.Ident)
	return isName
}

func isComposite(meaning types.Object) bool {
	if meaning == nil {
		return false
	}
	switch meaning.Type().Underlying().(type) {
	case *types.Struct, *types.Slice, *types.Array, *types.Map:
		return true
	}
	return false
}
