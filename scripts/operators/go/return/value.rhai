import "hunt/go" as go;

export const name = "return/value";
export const description = "returns the zero value, or another in place of zero";
export const language = "go";
export const sets = ["default"];

export const kinds = "return_statement";

export const examples = [
    #{ code: "func f() (a, b int) { return n, 0 }", mutants: ["func f() (a, b int) { return 0, 0 }", "func f() (a, b int) { return n, 1 }"] },
    #{ code: "func f() bool { return ok }", mutants: ["func f() bool { return true }", "func f() bool { return false }"] },
    #{ code: "func f() (*T, error) { return p, nil }", mutants: ["func f() (*T, error) { return nil, nil }"] },
    #{ code: "func f() T { return t }", mutants: ["func f() T { return *new(T) }"] },
    #{ code: "func f() []T { x := g(); return x }", mutants: ["func f() []T { x := g(); if false { return x }; return nil }"] },
    #{ code: "func f() (int, error) { return 0, err }", mutants: [] },
    #{ code: "func f() (int, int) { return g() }", mutants: [] },
];

const NUMBERS = as_set([
    "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr",
    "byte", "rune", "float32", "float64", "complex64", "complex128", "time.Duration",
]);

fn mutate(node) {
    let values = node.children.pop()?.children;
    if values == () { return; }
    let types = go::result_types(node);
    if types.len() != values.len() { return; }
    // Callers do not look at what comes with an error.
    if types[-1].text == "error" && !values[-1].is_a("nil") { return; }
    let mutants = [];
    for (value, at) in values {
        for text in others(value, types[at]) { mutants.push(go::returning(node, value, text)); }
    }
    mutants
}

fn others(value, type) {
    let name = type.text;
    if value.is_a("nil") { return []; }
    if name == "bool" { return ["true", "false"]; }
    if name == "string" { return [if value.text == `""` { `"mutant"` } else { `""` }]; }
    if name in NUMBERS || value.is_a("int_literal") { return [if value.text in ["0", "0.0"] { "1" } else { "0" }]; }
    if name == "any" || type.is_a("pointer_type|slice_type|map_type|channel_type|function_type|interface_type") {
        return ["nil"];
    }
    if value.text in [`${name}{}`, `""`, "false"] { [] } else { [`*new(${name})`] }
}
