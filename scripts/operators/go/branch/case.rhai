import "hunt/go" as go;

export const name = "branch/case";
export const description = "empties a case of a switch";
export const language = "go";
export const sets = ["default", "go-mutesting"];

export const kinds = ["expression_case", "type_case", "default_case"];
export const label = "case emptied";

export const examples = [
    #{ code: "switch { case a: f()\ndefault: g() }", mutants: ["switch { case a: default: g() }", "switch { case a: f() default: }"] },
    #{
        code: "switch x := f(); { case a: g(x); fallthrough\ndefault: }",
        mutants: ["switch x := f(); { case a: if false { g(x); } default: }"],
    },
    #{ code: "select { default: f() }", mutants: [] },
];

fn mutate(node) {
    let body = node.children.pop();
    if body?.kind == "statement_list" && !node.parent.is_a("select_statement") {
        #{ node: body, text: go::removed(body) }
    }
}
